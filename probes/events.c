#include "probes/events.h"

#include "probes/pmu_format.h"
#include "probes/pmus.h"

/*
 * PT: sixteen times the distance between PSBs. BTS: GDB's default, and more than the 60 KiB that
 * the driver writes at once. All fit the locked memory that one CPU gives a user by default.
 */
#define PT_AUX_PAGES 8
#define BTS_PAGES 16
#define SIDEBAND_PAGES 4

struct event_facts event_facts_for(enum facility facility)
{
	static const struct event_facts table[FACILITY_COUNT] = {
		[FACILITY_PT] = { FACT_PT_PMU, FACT_PT_TYPE, FACT_PT_OPEN, FACT_PT_MAP },
		[FACILITY_BTS] = { FACT_NONE, FACT_NONE, FACT_BTS_OPEN, FACT_BTS_MAP },
		[FACILITY_BTS_AUX] = { FACT_BTS_AUX_PMU, FACT_BTS_AUX_TYPE, FACT_BTS_AUX_OPEN,
				       FACT_BTS_AUX_MAP },
	};

	return table[facility];
}

static bool find_field(const struct facts *facts, const char *id, struct pmu_field *field)
{
	const struct fact *format = facts_find(facts, id);

	return format->state == FACT_PRESENT && !pmu_field_parse(format->text, field);
}

/* Either bit alone is wrong. Without both, as before Linux 4.12, branches are always traced. */
static void ask_for_branches(const struct facts *facts, union perf_attr *attr)
{
	struct pmu_field pt, branch;

	if (find_field(facts, "pt.format.pt", &pt) &&
	    find_field(facts, "pt.format.branch", &branch)) {
		pmu_field_set(&pt, 1, attr);
		pmu_field_set(&branch, 1, attr);
	}
}

/* On a hybrid CPU, the branch event belongs to one kind of core and is silent on the others. */
static void choose_core_pmu(const struct facts *facts, struct trace_event *event)
{
	for (const char *const *pmu = core_pmu_names; *pmu; pmu++) {
		const struct fact *cpus =
			facts_find(facts, arena_printf(facts->arena, "core.%s.cpus", *pmu));
		const struct fact *type =
			facts_find(facts, arena_printf(facts->arena, "core.%s.type", *pmu));
		struct ranges usable;

		if (cpus->state != FACT_PRESENT || type->state != FACT_PRESENT ||
		    ranges_parse(cpus->text, RANGES_LIMIT, &usable))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(usable.words); i++)
			usable.words[i] &= event->cpus.words[i];
		if (ranges_count(&usable)) {
			event->cpus = usable;
			perf_attr_add_config(&event->attr, 0, (uint64_t)type->number << 32);
			return;
		}
	}
}

static void describe_branch_event(const struct facts *facts, struct trace_event *event)
{
	event->attr = perf_attr_user(PERF_TYPE_HARDWARE);
	event->attr.fields.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
	event->attr.fields.sample_period = 1;
	event->attr.fields.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
	event->attr.fields.exclude_idle = 1;
	event->layout.data_pages = BTS_PAGES;
	choose_core_pmu(facts, event);
}

bool trace_event_for(const struct facts *facts, enum facility facility, struct trace_event *event)
{
	enum fact_id type = event_facts_for(facility).type;

	*event = (struct trace_event){ 0 };
	ranges_parse(fact_text_or(facts, FACT_CPU_ALLOWED, ""), RANGES_LIMIT, &event->cpus);
	if (facility == FACILITY_BTS) {
		describe_branch_event(facts, event);
		return true;
	}
	if (!fact_known(facts, type))
		return false;

	event->attr = perf_attr_user((uint32_t)facts->fixed[type].number);
	event->layout.data_pages = SIDEBAND_PAGES;
	event->layout.aux_pages = facility == FACILITY_PT ? PT_AUX_PAGES : BTS_PAGES;
	if (facility == FACILITY_PT)
		ask_for_branches(facts, &event->attr);
	return true;
}
