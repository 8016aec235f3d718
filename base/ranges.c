#include "base/ranges.h"

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>

void ranges_add(struct ranges *set, unsigned int number)
{
	set->words[number / 64] |= BIT(number % 64);
}

bool ranges_has(const struct ranges *set, unsigned int number)
{
	return number < RANGES_LIMIT && (set->words[number / 64] & BIT(number % 64));
}

unsigned int ranges_count(const struct ranges *set)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(set->words); i++)
		count += __builtin_popcountll(set->words[i]);
	return (unsigned int)count;
}

unsigned int ranges_next(const struct ranges *set, unsigned int from)
{
	while (from < RANGES_LIMIT && !ranges_has(set, from))
		from++;
	return from;
}

void ranges_intersect(struct ranges *set, const struct ranges *other)
{
	for (size_t i = 0; i < ARRAY_SIZE(set->words); i++)
		set->words[i] &= other->words[i];
}

static bool take_number(const char **cursor, unsigned int limit, unsigned int *number)
{
	unsigned long value;
	char *end;

	if (!isdigit((unsigned char)**cursor))
		return false;
	value = strtoul(*cursor, &end, 10);
	*cursor = end;
	*number = (unsigned int)value;
	return value < limit;
}

static bool take_char(const char **cursor, char wanted)
{
	if (**cursor != wanted)
		return false;
	++*cursor;
	return true;
}

int ranges_parse(const char *text, unsigned int limit, struct ranges *set)
{
	*set = (struct ranges){ 0 };
	if (!*text)
		return 0;
	do {
		unsigned int first, last;

		if (!take_number(&text, limit, &first))
			return -EINVAL;
		last = first;
		if (take_char(&text, '-') && (!take_number(&text, limit, &last) || last < first))
			return -EINVAL;
		while (first <= last)
			ranges_add(set, first++);
	} while (take_char(&text, ','));
	return *text ? -EINVAL : 0;
}

const char *ranges_format(struct arena *arena, const struct ranges *set)
{
	struct collector text;
	FILE *out = collector_open(&text);
	const char *separator = "";

	for (unsigned int number = 0; number < RANGES_LIMIT; number++) {
		unsigned int first = number;

		if (!ranges_has(set, number))
			continue;
		while (ranges_has(set, number + 1))
			number++;
		fprintf(out, "%s%u", separator, first);
		if (number > first)
			fprintf(out, "-%u", number);
		separator = ",";
	}
	return collector_close(&text, arena);
}

int affinity_get(struct ranges *cpus)
{
	return sched_getaffinity(0, sizeof(*cpus), (cpu_set_t *)cpus) ? -errno : 0;
}

int affinity_set(const struct ranges *cpus)
{
	return sched_setaffinity(0, sizeof(*cpus), (const cpu_set_t *)cpus) ? -errno : 0;
}

int affinity_pin(unsigned int cpu)
{
	struct ranges only = { 0 };

	ranges_add(&only, cpu);
	return affinity_set(&only);
}
