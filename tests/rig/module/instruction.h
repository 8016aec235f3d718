/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What kind of branch, if any, a user thread has just executed. */
#ifndef SOFT_TRACE_INSTRUCTION_H
#define SOFT_TRACE_INSTRUCTION_H

#include <linux/ptrace.h>

enum instruction_kind {
	INSTRUCTION_OTHER,
	INSTRUCTION_PUSHF,
	INSTRUCTION_CONDITIONAL,
	INSTRUCTION_JUMP,
	INSTRUCTION_CALL,
	INSTRUCTION_INDIRECT_JUMP,
	INSTRUCTION_INDIRECT_CALL,
	INSTRUCTION_RETURN,
	INSTRUCTION_PTWRITE,
};

struct instruction {
	enum instruction_kind kind;
	unsigned long from, to;
	unsigned long return_address; /* of a call */
	bool taken;
	u64 operand; /* of PTWRITE */
	u8 operand_size;
};

/* @regs are those after the instruction at @ip. Code that cannot be read counts as no branch. */
struct instruction instruction_executed(unsigned long ip, struct pt_regs *regs);

/* If regs->ip is at a PTWRITE of a register, describes it in @done and returns true. */
bool instruction_is_ptwrite(struct pt_regs *regs, struct instruction *done);

#endif
