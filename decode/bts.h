/* Branch Trace Store records to branches. BTS sees taken branches only. */
#ifndef DECODE_BTS_H
#define DECODE_BTS_H

#include "decode/branch.h"

#define BTS_RECORD_SIZE 24

/*
 * Appends the user-space branches in bytes that were copied out of an intel_bts AUX ring of
 * @ring_size bytes, starting at @ring_offset. Returns 0, or sets @error and returns -EBADMSG.
 */
int bts_decode(const uint8_t *bytes, size_t size, size_t ring_offset, size_t ring_size,
	       struct branch_list *branches, struct decode_error *error);

#endif
