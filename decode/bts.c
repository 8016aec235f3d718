#include "decode/bts.h"

#include <endian.h>
#include <errno.h>
#include <string.h>

int bts_decode(const uint8_t *bytes, size_t size, size_t ring_offset, size_t ring_size,
	       struct branch_list *branches, struct decode_error *error)
{
	for (size_t at = 0; at < size;) {
		size_t left_in_lap = ring_size - (ring_offset + at) % ring_size;
		uint64_t record[BTS_RECORD_SIZE / sizeof(uint64_t)];
		uint64_t from, to;

		/* No record straddles the end of the ring, so each lap leaves size % 24 unused. */
		if (left_in_lap < BTS_RECORD_SIZE) {
			at += left_in_lap;
			continue;
		}
		if (size - at < BTS_RECORD_SIZE) {
			*error = (struct decode_error){ at, "the trace ends inside a record" };
			return -EBADMSG;
		}
		memcpy(record, bytes + at, BTS_RECORD_SIZE);
		at += BTS_RECORD_SIZE;
		from = le64toh(record[0]);
		to = le64toh(record[1]);

		/*
		 * Only the source tells padding: bts_buffer_pad_out() can leave the last 16 bytes
		 * of a chunk as they were. Interrupts and system calls leak their kernel end.
		 */
		if (from && !is_kernel_address(from) && !is_kernel_address(to))
			branch_list_add_at(branches, from, to, true, at - BTS_RECORD_SIZE);
	}
	return 0;
}
