/* The records in bytes copied out of a data ring. */
#ifndef SUITES_RECORDS_H
#define SUITES_RECORDS_H

#include "suites/ring.h"

struct record {
	struct perf_event_header header;
	const uint8_t *body;
	uint64_t words[4]; /* the start of the body; zero past its end */
};

/* Returns 0 and moves *@cursor on, -ENODATA at the end, or -EBADMSG for an impossible size. */
int record_next(const struct ring_copy *copy, size_t *cursor, struct record *record);

/*
 * The whole records that an overwritten ring still holds, if each has @record_size bytes. Only
 * the newest one's end is known, so they are counted back from the head.
 */
struct ring_copy records_snapshot(const struct ring *ring, size_t record_size);

#endif
