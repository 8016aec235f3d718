/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Control flow to Intel PT packets. */
#ifndef SOFT_TRACE_PT_ENCODER_H
#define SOFT_TRACE_PT_ENCODER_H

#include "instruction.h"
#include "pt_packets.h"

#define PT_CALL_STACK_DEPTH 64
#define PT_MOST_RANGES 4

struct pt_range {
	unsigned long start, size;
	bool stops; /* TraceStop, and not a filter */
};

struct pt_settings {
	bool branches, kernel, timestamps, compress_returns, tnt, events, power, ptwrite,
		ptwrite_ip;
	unsigned long psb_period; /* in bytes */
	struct pt_range ranges[PT_MOST_RANGES];
	unsigned int range_count;
};

/* Starts zeroed but for the settings and the writer's. */
struct pt_encoder {
	struct pt_settings settings;
	struct pt_writer writer;

	bool paused, stopped;
	bool on;	       /* between TIP.PGE and TIP.PGD */
	bool in_kernel;	       /* while on */
	unsigned long psb_due; /* 0 before the first */
	u8 exec_mode;
	unsigned long returns[PT_CALL_STACK_DEPTH];
	unsigned int return_top, return_count;
};

void pt_encode_start(struct pt_encoder *encoder);
void pt_encode_stop(struct pt_encoder *encoder);
void pt_encode_resume(struct pt_encoder *encoder, struct pt_regs *regs);
void pt_encode_instruction(struct pt_encoder *encoder, const struct instruction *done);
void pt_encode_leave(struct pt_encoder *encoder, unsigned long ip, bool interrupted);
void pt_encode_idle(struct pt_encoder *encoder, bool sleeps);
void pt_encode_pebs(struct pt_encoder *encoder, unsigned long ip);

#endif
