/* Sets of small numbers in the kernel's list notation, "0-3,8": CPUs, or bits of a config word. */
#ifndef BASE_RANGES_H
#define BASE_RANGES_H

#include "base/memory.h"

#include <stdbool.h>

/* The largest NR_CPUS that Linux can be built with. */
#define RANGES_LIMIT 8192U

/* Laid out like the kernel's CPU masks. */
struct ranges {
	uint64_t words[RANGES_LIMIT / 64];
};

/* Returns 0, or -EINVAL for bad syntax or a number of @limit or more. "" is the empty set. */
int ranges_parse(const char *text, unsigned int limit, struct ranges *set);
const char *ranges_format(struct arena *arena, const struct ranges *set);

void ranges_add(struct ranges *set, unsigned int number);
bool ranges_has(const struct ranges *set, unsigned int number);
unsigned int ranges_count(const struct ranges *set);
/* The least member from @from on, or RANGES_LIMIT. */
unsigned int ranges_next(const struct ranges *set, unsigned int from);
void ranges_intersect(struct ranges *set, const struct ranges *other);

/* The CPUs that the calling thread may run on. Each returns 0 or -errno. */
int affinity_get(struct ranges *cpus);
int affinity_set(const struct ranges *cpus);
int affinity_pin(unsigned int cpu);

#endif
