// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "stepper.h"

#include "fault.h"
#include "noise.h"
#include "profile.h"

#include <asm/debugreg.h>
#include <asm/trapnr.h>
#include <linux/kdebug.h>
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>
#include <linux/user-return-notifier.h>
#include <trace/events/power.h>

struct stepper {
	struct list_head observers;
	struct user_return_notifier notifier;
	unsigned long ip;  /* the instruction about to run */
	bool armed;	   /* the observers believe the thread to be in user space */
	bool owns_trap;	   /* the trap flag is ours and not a debugger's */
	bool just_stepped; /* the kernel was entered only for our own trap */
	bool in_handler;   /* from the delivery of a signal to the next system call */
	unsigned long last_jump_target;
};

static DEFINE_PER_CPU(struct stepper, steppers);

static void disarm(struct stepper *stepper, bool interrupted)
{
	struct observer *observer;

	if (!stepper->armed)
		return;
	list_for_each_entry(observer, &stepper->observers, link)
		if (observer->leave)
			observer->leave(observer, stepper->ip, interrupted);
	if (stepper->owns_trap)
		task_pt_regs(current)->flags &= ~X86_EFLAGS_TF;
	stepper->armed = stepper->owns_trap = stepper->just_stepped = false;
}

/* Runs last before user mode, after any signal frame has been set up. */
static void on_user_return(struct user_return_notifier *notifier)
{
	struct stepper *stepper = container_of(notifier, struct stepper, notifier);
	struct pt_regs *regs = task_pt_regs(current);
	struct observer *observer;
	bool needed = false;

	if (regs->ip != stepper->ip || !stepper->just_stepped ||
	    noise_one_in(NOISE_INTERRUPTS, 700))
		disarm(stepper, true);
	list_for_each_entry(observer, &stepper->observers, link)
		needed |= observer->needs_steps;
	if (!needed || (stepper->in_handler && fault_is(FAULT_HANDLER_UNTRACED))) {
		disarm(stepper, true);
		return;
	}
	list_for_each_entry(observer, &stepper->observers, link)
		if (observer->resume)
			observer->resume(observer, regs);
	if (!(regs->flags & X86_EFLAGS_TF)) {
		regs->flags |= X86_EFLAGS_TF;
		stepper->owns_trap = true;
	}
	stepper->ip = regs->ip;
	stepper->armed = true;
	stepper->just_stepped = false;
}

static void hide_pushed_trap_flag(struct pt_regs *regs)
{
	u16 flags;

	if (copy_from_user_nofault(&flags, (void __user *)regs->sp, sizeof(flags)))
		return;
	flags &= ~X86_EFLAGS_TF;
	copy_to_user_nofault((void __user *)regs->sp, &flags, sizeof(flags));
}

static void misreport(struct stepper *stepper, struct instruction *done)
{
	if (done->kind == INSTRUCTION_CONDITIONAL && fault_strikes(FAULT_FLIPPED_CONDITION))
		done->taken = !done->taken;
	if ((done->kind == INSTRUCTION_RETURN && fault_strikes(FAULT_LOST_RETURN)) ||
	    (done->kind == INSTRUCTION_CONDITIONAL && fault_strikes(FAULT_DROPPED_CONDITION)))
		*done = (struct instruction){ .from = done->from, .to = done->to };
	if (done->kind == INSTRUCTION_INDIRECT_JUMP && done->to != stepper->last_jump_target) {
		unsigned long target = done->to;

		if (fault_strikes(FAULT_WRONG_TARGET))
			done->to = stepper->last_jump_target;
		stepper->last_jump_target = target;
	}
	if (done->taken && fault_strikes(FAULT_WRONG_SOURCE))
		done->from--;
}

static void report(struct stepper *stepper, struct instruction *done, struct pt_regs *regs)
{
	struct observer *observer;

	misreport(stepper, done);
	list_for_each_entry(observer, &stepper->observers, link)
		observer->executed(observer, done, regs);
	stepper->ip = regs->ip;
}

/* QEMU does not know PTWRITE. Where the profile lacks it, it faults as it would on such a CPU. */
static int on_invalid_opcode(struct stepper *stepper, struct pt_regs *regs)
{
	struct instruction done;
	unsigned long irq_flags;

	if (!profile->ptwrite || !instruction_is_ptwrite(regs, &done))
		return NOTIFY_DONE;
	regs->ip = done.to;
	regs->flags &= ~X86_EFLAGS_RF;
	local_irq_save(irq_flags);
	if (stepper->armed) {
		report(stepper, &done, regs);
		stepper->just_stepped = true;
	}
	local_irq_restore(irq_flags);
	return NOTIFY_STOP;
}

static int on_debug_trap(struct stepper *stepper, struct pt_regs *regs, unsigned long *dr6)
{
	struct instruction done;

	if (!stepper->armed || !(*dr6 & DR_STEP))
		return NOTIFY_DONE;
	done = instruction_executed(stepper->ip, regs);
	report(stepper, &done, regs);
	if (!stepper->owns_trap)
		return NOTIFY_DONE;

	if (done.kind == INSTRUCTION_PUSHF)
		hide_pushed_trap_flag(regs);
	stepper->just_stepped = true;
	*dr6 &= ~DR_STEP;
	current->thread.virtual_dr6 &= ~DR_STEP;
	/* A debugger's hardware breakpoint may have fired in the same trap. */
	return (*dr6 | current->thread.virtual_dr6) & DR_TRAP_BITS ? NOTIFY_DONE : NOTIFY_STOP;
}

static int on_exception(struct notifier_block *block, unsigned long reason, void *data)
{
	struct die_args *args = data;

	if (!args->regs || !user_mode(args->regs))
		return NOTIFY_DONE;
	if (reason == DIE_DEBUG)
		return on_debug_trap(raw_cpu_ptr(&steppers), args->regs,
				     (unsigned long *)args->err);
	if (reason == DIE_TRAP && args->trapnr == X86_TRAP_UD)
		return on_invalid_opcode(raw_cpu_ptr(&steppers), args->regs);
	return NOTIFY_DONE;
}

static void on_syscall(void *unused, struct pt_regs *regs, long number)
{
	struct stepper *stepper;
	unsigned long irq_flags;

	local_irq_save(irq_flags);
	stepper = this_cpu_ptr(&steppers);
	if (stepper->owns_trap && user_64bit_mode(regs))
		regs->r11 &= ~X86_EFLAGS_TF; /* syscall has saved the flags there */
	disarm(stepper, false);
	stepper->in_handler = false;
	local_irq_restore(irq_flags);
}

void stepper_sync(void)
{
	unsigned long irq_flags;

	local_irq_save(irq_flags);
	disarm(this_cpu_ptr(&steppers), true);
	local_irq_restore(irq_flags);
}

/* Neither a signal frame nor another thread may see our trap flag. */
static void on_switch(void *unused)
{
	stepper_sync();
}

static void on_signal(void *unused)
{
	stepper_sync();
	this_cpu_ptr(&steppers)->in_handler = true;
}

static void on_idle(void *unused, unsigned int state, unsigned int cpu)
{
	struct observer *observer;

	list_for_each_entry(observer, &this_cpu_ptr(&steppers)->observers, link)
		if (observer->idle)
			observer->idle(observer, state != PWR_EVENT_EXIT);
}

void stepper_attach(struct observer *observer)
{
	struct stepper *stepper = this_cpu_ptr(&steppers);

	if (list_empty(&stepper->observers))
		user_return_notifier_register(&stepper->notifier);
	list_add(&observer->link, &stepper->observers);
}

void stepper_detach(struct observer *observer)
{
	struct stepper *stepper = this_cpu_ptr(&steppers);

	disarm(stepper, true);
	list_del(&observer->link);
	if (list_empty(&stepper->observers))
		user_return_notifier_unregister(&stepper->notifier);
}

static const struct {
	const char *tracepoint;
	void *probe;
} hooks[] = {
	{ "sys_enter", on_syscall },
	{ "signal_deliver", on_signal },
	{ "sched_switch", on_switch },
	{ "cpu_idle", on_idle },
};

/* These tracepoints are not exported, but can be found by name. */
static void hook_tracepoint(struct tracepoint *tracepoint, void *hooked)
{
	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		if (!strcmp(tracepoint->name, hooks[i].tracepoint) &&
		    !tracepoint_probe_register(tracepoint, hooks[i].probe, NULL))
			++*(size_t *)hooked;
}

int stepper_init(void)
{
	static struct notifier_block exceptions = { .notifier_call = on_exception };
	size_t hooked = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		struct stepper *stepper = per_cpu_ptr(&steppers, cpu);

		INIT_LIST_HEAD(&stepper->observers);
		stepper->notifier.on_user_return = on_user_return;
	}
	for_each_kernel_tracepoint(hook_tracepoint, &hooked);
	return hooked == ARRAY_SIZE(hooks) ? register_die_notifier(&exceptions) : -ENOENT;
}
