/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Writing PT packets: their bytes, and the CPU's freedom in when and how it writes them. */
#ifndef SOFT_TRACE_PT_PACKETS_H
#define SOFT_TRACE_PT_PACKETS_H

#include "aux_output.h"

enum ip_packet {
	TIP_PGD = 0x01,
	TIP = 0x0d,
	TIP_PGE = 0x11,
	FUP = 0x1d
};

#define MOST_DEFERRED_TIPS 4

struct pt_writer {
	struct aux_output *output;
	bool mtc, cyc;

	unsigned long since_psb, last_ip; /* 0 makes the next IP whole */
	u64 tnt_bits;
	unsigned int tnt_count;
	unsigned long deferred[MOST_DEFERRED_TIPS];
	unsigned int deferred_count;
	unsigned int packets;
};

/* These come after any TNT bits and TIPs that are waiting. */
void pt_put(struct pt_writer *writer, u64 first_bytes, size_t size);
void pt_put_with_payload(struct pt_writer *writer, u64 header, size_t header_size, u64 payload,
			 size_t payload_size);
void pt_put_ip(struct pt_writer *writer, enum ip_packet packet, unsigned long ip);
void pt_put_psb(struct pt_writer *writer);
void pt_put_cbr(struct pt_writer *writer);

/* These may wait. */
void pt_put_tnt(struct pt_writer *writer, bool taken);
void pt_put_deferrable_tip(struct pt_writer *writer, unsigned long target);

void pt_flush(struct pt_writer *writer);
/* Forgets what waits, as an overflow does. */
void pt_discard(struct pt_writer *writer);

#endif
