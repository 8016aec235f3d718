/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* User-space control flow to Intel PT packets. */
#ifndef SOFT_TRACE_PT_ENCODER_H
#define SOFT_TRACE_PT_ENCODER_H

#include "aux_output.h"
#include "instruction.h"

#define PT_CALL_STACK_DEPTH 64

/* Starts zeroed but for the settings. */
struct pt_encoder {
	struct aux_output *output;
	bool branches, timestamps, compress_returns;
	unsigned long psb_period; /* in bytes */

	bool synchronised; /* a PSB has been written since the start or since data was lost */
	bool on;	   /* between TIP.PGE and TIP.PGD */
	unsigned long since_psb, last_ip;
	u8 exec_mode;
	u8 tnt_bits, tnt_count;
	unsigned long returns[PT_CALL_STACK_DEPTH];
	unsigned int return_top, return_count;
};

void pt_encode_start(struct pt_encoder *encoder);
void pt_encode_resume(struct pt_encoder *encoder, struct pt_regs *regs);
void pt_encode_instruction(struct pt_encoder *encoder, const struct instruction *done);
void pt_encode_leave(struct pt_encoder *encoder, unsigned long ip, bool interrupted);

#endif
