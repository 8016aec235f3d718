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
};

#define tracer_of(pointer) container_of(pointer, struct tracer, observer)

/* For event_init: gives the event a zeroed state of @size bytes that starts with @model. */
int tracer_create(struct perf_event *event, const struct tracer *model, size_t size);

/* Fills in the callbacks that all share, and those for an AUX ring if @has_aux. */
int tracer_pmu_register(struct pmu *pmu, const char *name, bool has_aux);

int pt_pmu_register(void);
int bts_pmu_register(void);
int branch_pmu_register(void);

#endif
