#include "base/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

void *memory_check(void *pointer)
{
	if (!pointer) {
		fputs(PROGRAM_NAME ": out of memory\n", stderr);
		_exit(2);
	}
	return pointer;
}

void *array_grow(void *items, size_t count, size_t item_size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	bool full = !(count & (count - 1));

	return full ? memory_check(reallocarray(items, count ? 2 * count : 1, item_size)) : items;
}

void *arena_adopt(struct arena *arena, void *block)
{
	arena->blocks = array_grow(arena->blocks, arena->count, sizeof(*arena->blocks));
	arena->blocks[arena->count++] = memory_check(block);
	return block;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return arena_adopt(arena, text);
}

void arena_release(struct arena *arena)
{
	for (size_t i = 0; i < arena->count; i++)
		free(arena->blocks[i]);
	free(arena->blocks);
	*arena = (struct arena){ 0 };
}

FILE *collector_open(struct collector *collector)
{
	collector->stream = memory_check(open_memstream(&collector->bytes, &collector->size));
	return collector->stream;
}

char *collector_close(struct collector *collector, struct arena *arena)
{
	bool failed = ferror(collector->stream);

	failed |= fclose(collector->stream) != 0;
	return arena_adopt(arena, failed ? NULL : collector->bytes);
}
