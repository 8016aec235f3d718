/* What the kernel says when asked for events. None is ever enabled. */
#include "probes/events.h"
#include "probes/prober.h"

#include <errno.h>

static void set_outcome(struct fact *fact, int error)
{
	fact_set_bool(fact, !error);
	fact->error = error;
}

static bool try_open(struct prober *prober, const struct event_trial *trial, struct fact *fact,
		     struct trial_outcome *outcome)
{
	int err = prober->source->try_event(prober->source, trial, outcome);

	if (err) {
		fact_set_error(fact, err);
		return false;
	}
	set_outcome(fact, outcome->open_errno);
	if (outcome->killed)
		fact->note = "the caller was killed with SIGSYS";
	return !outcome->open_errno;
}

/*
 * Asks for something impossible. The kernel's tests come in a fixed order, so @refusal proves
 * that all earlier ones passed, without the RCU wait that creating a first event costs.
 */
static void try_impossible(struct prober *prober, struct fact *fact, unsigned long flags,
			   int refusal)
{
	struct event_trial trial = { fact->id, perf_attr_user(PERF_TYPE_NONE), flags, { 0 } };
	struct trial_outcome outcome;

	try_open(prober, &trial, fact, &outcome);
	if (fact->state == FACT_PRESENT && fact->error == refusal)
		set_outcome(fact, 0);
}

static void try_facility(struct prober *prober, enum facility facility)
{
	struct event_facts ids = event_facts_for(facility);
	struct trial_outcome outcome;
	struct trace_event event;
	struct event_trial trial;
	struct fact *open;

	if (!trace_event_for(prober->facts, facility, &event))
		return;
	open = prober_fact(prober, ids.open, "perf_event_open");
	trial = (struct event_trial){ open->id, event.attr, 0, event.layout };
	if (try_open(prober, &trial, open, &outcome))
		set_outcome(prober_fact(prober, ids.map, "mmap"), outcome.map_errno);
}

void probe_trials(struct prober *prober)
{
	try_impossible(prober,
		       prober_fact(prober, FACT_PERF_SYSCALL, "perf_event_open with invalid flags"),
		       ~0UL, EINVAL);
	try_impossible(
		prober,
		prober_fact(prober, FACT_PERF_PERMISSION, "perf_event_open with no such PMU"), 0,
		ENOENT);
	for (enum facility facility = 0; facility < FACILITY_COUNT; facility++)
		try_facility(prober, facility);
}
