/* Running another program and reading what it says. */
#ifndef BASE_PROGRAM_H
#define BASE_PROGRAM_H

#include "base/memory.h"

#include <sys/types.h>

struct program {
	pid_t pid;
	int input;  /* its standard input */
	int output; /* its standard output and error */
};

/*
 * Looks @arguments[0] up in PATH. It runs in the C locale, without debuginfod, and dies with the
 * caller. Returns 0 or -errno.
 */
int program_start(const char *const *arguments, struct program *program);

/* Closes its input and waits for its end. Returns its output, or "" if it was not found. */
const char *program_finish(struct arena *arena, struct program *program, int *exit_status);

#define PROGRAM_NOT_FOUND 127

/* Copies @fd to @out until its end. Returns 0, -errno, or -EFBIG past @limit bytes. */
int copy_stream(int fd, FILE *out, size_t limit);

#endif
