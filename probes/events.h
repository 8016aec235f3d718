/* The perf event behind each facility that records. Probes try it, and the suites record it. */
#ifndef PROBES_EVENTS_H
#define PROBES_EVENTS_H

#include "base/facility.h"
#include "base/perf.h"
#include "base/ranges.h"
#include "probes/facts.h"

struct trace_event {
	union perf_attr attr;
	struct perf_layout layout;
	struct ranges cpus; /* where it traces and this process may run; empty if not known */
};

/* Returns false if the facts do not say how to open it, or the facility has no such event. */
bool trace_event_for(const struct facts *facts, enum facility facility, struct trace_event *event);

/* The facts about a facility's event. Each is FACT_NONE where there is no such thing. */
struct event_facts {
	enum fact_id pmu, type, open, map;
};

struct event_facts event_facts_for(enum facility facility);

#endif
