/*
 * A composed machine, laid out like / (see tests/lib/Machine.pm). Beside its files it may have:
 *   FILE.errno    the errno that reading FILE gives
 *   cpuid.txt     as "cpuid -r" prints it; a CPU that is left out is like the one before it
 *   values/N      the answer for enum source_value N
 *   outputs/FACT  what the command behind that fact prints
 *   trials/FACT   the errnos of open and mmap. The event asked for is written to standard error.
 */
#ifndef TESTS_FOLDER_SOURCE_H
#define TESTS_FOLDER_SOURCE_H

#include "probes/source.h"

struct folder_source {
	struct source source;
	struct arena *arena;
	const char *root;
};

struct folder_source folder_source_at(struct arena *arena, const char *root);

#endif
