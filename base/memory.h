/* Allocation. No caller can do without memory, so running out ends the process with status 2. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/util.h"

#include <stddef.h>
#include <stdio.h>

/* Returns @pointer, the result of an allocation, unless it is NULL. */
void *memory_check(void *pointer) __attribute__((returns_nonnull));

/* Makes room for item number @count in an array that only ever grew by this call. */
void *array_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

/* Owns strings that live as long as one report. Starts zeroed. */
struct arena {
	void **blocks;
	size_t count;
};

/* Takes over @block, the result of an allocation, and returns it. */
void *arena_adopt(struct arena *arena, void *block) __attribute__((returns_nonnull));
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_release(struct arena *arena);

/* A stream that collects its output in memory. It must not move while it is open. */
struct collector {
	FILE *stream;
	char *bytes;
	size_t size;
};

FILE *collector_open(struct collector *collector);
/* Returns the collected bytes, NUL-terminated and owned by @arena. */
char *collector_close(struct collector *collector, struct arena *arena);

#endif
