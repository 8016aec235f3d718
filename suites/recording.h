/*
 * Records a check's workload in bursts. The event is off between them, so the head is exact and
 * nothing races with the reader. Any trouble ends the check.
 */
#ifndef SUITES_RECORDING_H
#define SUITES_RECORDING_H

#include "suites/check.h"
#include "suites/route.h"

/* Where a burst began. */
struct burst {
	uint64_t bytes_before;
	size_t branches_before;
};

struct recording {
	struct check_ctx *ctx;
	const struct route *route;
	bool overwrite;
	int fd;
	struct ring ring;     /* the one that holds the trace */
	struct ring sideband; /* the data ring beside an AUX ring; else of size 0 */

	uint64_t written; /* summed from the head's moves, since some heads wrap */
	struct burst *bursts;
	size_t burst_count;
	struct branch_list expected;
	struct ring_copy consumed;
};

struct recording recording_start(struct check_ctx *ctx, bool overwrite);

/* Runs up to route->burst_steps steps and, in consumer mode, drains the ring. */
void recording_burst(struct recording *recording, size_t steps);
/* Runs full bursts until at least @bytes have been written. */
void recording_fill(struct recording *recording, uint64_t bytes);

#endif
