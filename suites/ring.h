/* Reading a perf ring: the data ring and the AUX ring work alike. */
#ifndef SUITES_RING_H
#define SUITES_RING_H

#include "base/perf.h"
#include "suites/result.h"

struct ring {
	const uint8_t *base;
	size_t size; /* a power of two */
	__u64 *head, *tail;
};

/* Bytes copied out of a ring, oldest first. Starts zeroed. */
struct ring_copy {
	uint8_t *bytes;
	size_t size;
	size_t ring_offset; /* where the first byte was */
};

struct ring ring_data(const struct perf_mapping *mapping);
struct ring ring_aux(const struct perf_mapping *mapping);

uint64_t ring_head(const struct ring *ring);
struct ring_picture ring_picture(const struct ring *ring, uint64_t written, bool overwrite);

/* Appends @size bytes, at most the whole ring, from @position on and around the end. */
void ring_read(const struct ring *ring, uint64_t position, size_t size, struct ring_copy *copy);

/*
 * Consumer mode: appends what is new and gives its room back to the kernel.
 * Returns 0, or -ERANGE if the head is behind the tail or more than a lap ahead of it.
 */
int ring_consume(const struct ring *ring, struct ring_copy *copy);

/*
 * Overwrite mode: the whole ring, from the head around to the head. That is right whether the head
 * grows for ever, as the data ring's does, or wraps, as PT's does; a small head proves nothing.
 * What was never written reads as zeros. The event must be disabled, or the head is stale.
 */
struct ring_copy ring_snapshot(const struct ring *ring);

#endif
