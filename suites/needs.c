#include "suites/needs.h"

#include "probes/events.h"
#include "suites/result.h"

#include <errno.h>
#include <string.h>

static const struct {
	const char *name;
	enum facility facility;
	const char *pmu;
} needs[] = {
	[NEED_FACTS] = { "facts", NO_FACILITY, NULL },
	[NEED_PERF_EVENTS] = { "perf-events", NO_FACILITY, NULL },
	[NEED_PT] = { "pt", FACILITY_PT, "intel_pt" },
	[NEED_BTS] = { "bts", FACILITY_BTS, NULL },
	[NEED_BTS_AUX] = { "bts-aux", FACILITY_BTS_AUX, "intel_bts" },
};

const char *need_name(enum need need)
{
	return needs[need].name;
}

enum facility need_facility(enum need need)
{
	return needs[need].facility;
}

static const char *event_unmet(const struct facts *facts, enum need need)
{
	struct event_facts ids = event_facts_for(needs[need].facility);
	int open_errno = fact_failure(facts, ids.open), map_errno = fact_failure(facts, ids.map);

	if (ids.type != FACT_NONE && !fact_known(facts, ids.type))
		return arena_printf(facts->arena, "sysfs does not give the type of the %s PMU",
				    needs[need].pmu);
	if (need == NEED_BTS && open_errno == ENOENT)
		return "no PMU counts branches";
	if (open_errno)
		return arena_printf(facts->arena, "the event does not open: %s",
				    strerror(open_errno));
	if (map_errno)
		return arena_printf(facts->arena, "the trace buffer cannot be mapped: %s",
				    strerror(map_errno));
	return NULL;
}

const char *need_unmet(const struct facts *facts, enum need need)
{
	enum facility facility = needs[need].facility;
	int refusal = fact_failure(facts, FACT_PERF_PERMISSION);

	if (need == NEED_FACTS)
		return NULL;
	if (facility != NO_FACILITY && fact_false(facts, event_facts_for(facility).pmu))
		return arena_printf(facts->arena, "the kernel has no %s PMU", needs[need].pmu);
	if (refusal)
		return arena_printf(facts->arena, "perf_event_open is refused: %s",
				    strerror(refusal));
	return facility == NO_FACILITY ? NULL : event_unmet(facts, need);
}
