/* What the records in the data ring beside an AUX ring have said. */
#ifndef SUITES_SIDEBAND_H
#define SUITES_SIDEBAND_H

#include "suites/ring.h"

/* Starts zeroed. */
struct sideband {
	size_t aux_records;
	uint64_t aux_flags;	       /* of all of them together */
	uint64_t aux_end;	       /* where the last one's data ends */
	size_t aux_gaps;	       /* how many did not begin where the one before ended */
	uint32_t start_pid, start_tid; /* from ITRACE_START */
};

/* Drains @ring. Returns as ring_consume() does. */
int sideband_read(struct sideband *sideband, const struct ring *ring);

#endif
