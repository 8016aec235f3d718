/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Single-steps whatever user thread runs on a CPU while a tracer is attached to that CPU. */
#ifndef SOFT_TRACE_STEPPER_H
#define SOFT_TRACE_STEPPER_H

#include "instruction.h"

#include <linux/list.h>

/* Its functions run with interrupts off. */
struct observer {
	/* Before each instruction: the thread is about to run at regs->ip. May be NULL. */
	void (*resume)(struct observer *observer, struct pt_regs *regs);
	void (*executed)(struct observer *observer, const struct instruction *done,
			 struct pt_regs *regs);
	/* The thread went into the kernel at @ip, by an interrupt or a system call. May be NULL. */
	void (*leave)(struct observer *observer, unsigned long ip, bool interrupted);
	/* The CPU goes to sleep, or has woken. May be NULL. */
	void (*idle)(struct observer *observer, bool sleeps);
	bool needs_steps; /* if no observer does, the thread runs at full speed */
	struct list_head link;
};

int stepper_init(void);

/* Both act on the current CPU. */
void stepper_attach(struct observer *observer);
void stepper_detach(struct observer *observer);
/* Tells the observers now that the thread has been interrupted, and not when it resumes. */
void stepper_sync(void);

#endif
