/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the three PMUs share: an event that, while it is scheduled in, observes the stepper. */
#ifndef SOFT_TRACE_TRACER_PMU_H
#define SOFT_TRACE_TRACER_PMU_H

#include "aux_output.h"
#include "stepper.h"

/* The first member of each PMU's state for an event. */
struct tracer {
	struct observer observer;
	struct aux_output output; /* only its event is used by a PMU without AUX */
	/* Runs at each schedule-in, once output can be written. May be NULL. */
	void (*started)(struct tracer *tracer);
	/* Runs at each schedule-out, while it still can. May be NULL. */
	void (*stopping)(struct tracer *tracer);
	/* Runs when an aux_pause or aux_resume event happens. May be NULL. */
	void (*set_paused)(struct tracer *tracer, bool paused);
};

#define tracer_of(pointer) container_of(pointer, struct tracer, observer)

/* For event_init: gives the event a zeroed state of @size bytes that starts with @model. */
int tracer_create(struct perf_event *event, const struct tracer *model, size_t size);

/*
 * Fills in the callbacks that all share, and those for an AUX ring if @has_aux. A pmu whose type is
 * 0 gets a dynamic one.
 */
int tracer_pmu_register(struct pmu *pmu, const char *name, bool has_aux);

/* The rule of perf_allow_kernel(). */
bool tracer_may_see_kernel(void);

/* Where interrupts and system calls seem to lead. No kernel code is really traced. */
#define KERNEL_ENTRY 0xffffffff81e00000UL

int pt_pmu_register(void);
int bts_pmu_register(void);
int core_pmus_register(void);

/* Writes a PEBS record into the trace of @leader, a PT event. */
void pt_write_pebs(struct perf_event *leader, unsigned long ip);
bool is_pt_event(struct perf_event *event);

#endif
