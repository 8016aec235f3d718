#include "suites/sideband.h"

#include "suites/records.h"

#include <stdlib.h>

int sideband_read(struct sideband *sideband, const struct ring *ring)
{
	struct ring_copy copy = { 0 };
	int err = ring_consume(ring, &copy);
	struct record record;

	for (size_t cursor = 0; !record_next(&copy, &cursor, &record);)
		if (record.header.type == PERF_RECORD_AUX) {
			sideband->aux_records++;
			sideband->aux_gaps += record.words[0] != sideband->aux_end;
			sideband->aux_end = record.words[0] + record.words[1];
			sideband->aux_flags |= record.words[2];
		} else if (record.header.type == PERF_RECORD_ITRACE_START) {
			sideband->start_pid = (uint32_t)record.words[0];
			sideband->start_tid = (uint32_t)(record.words[0] >> 32);
		}
	free(copy.bytes);
	return err;
}
