/* pt.*: events that the driver must refuse. */
#include "suites/pt.h"
#include "suites/table.h"

#include <errno.h>
#include <string.h>

#define FORMAT_PREFIX "pt.format."

static void expect_refusal(struct recording *recording, int wanted, const char *what)
{
	int fd = perf_open(&recording->event.attr, recording->place);

	if (fd >= 0)
		check_fail(recording->ctx, "the kernel accepts %s", what);
	if (fd != -wanted)
		check_fail(recording->ctx, "%s gives \"%s\", not \"%s\"", what, strerror(-fd),
			   strerror(wanted));
}

/* A setting is illegal if its capability lacks the bit for its value, or is 0 for a switch. */
static void run_unadvertised(struct check_ctx *ctx)
{
	static const struct {
		const char *field, *capability;
		unsigned int value;
	} settings[] = {
		{ "cyc", "psb_cyc", 1 },
		{ "mtc", "mtc", 1 },
		{ "ptw", "ptwrite", 1 },
		{ "pwr_evt", "power_event_trace", 1 },
		{ "event", "event_trace", 1 },
		{ "notnt", "tnt_disable", 1 },
		{ "psb_period", "psb_periods", 15 },
		{ "cyc_thresh", "cycle_thresholds", 15 },
		{ "mtc_period", "mtc_periods", 15 },
	};
	unsigned int tried = 0;

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		uint64_t capability = pt_capability(ctx, settings[i].capability);
		struct recording recording = recording_plan(ctx);
		struct pmu_field field;

		if (!pt_config_field(ctx->facts, settings[i].field, &field) ||
		    (settings[i].value == 1 ? capability : capability & BIT(settings[i].value)))
			continue;
		pt_set(&recording, settings[i].field, settings[i].value);
		expect_refusal(
			&recording, EINVAL,
			arena_printf(ctx->facts->arena, "%s=%u, which caps/%s does not advertise",
				     settings[i].field, settings[i].value, settings[i].capability));
		tried++;
	}
	if (!tried)
		check_skip(ctx, "every setting is advertised");
	check_pass(ctx, "%u unadvertised settings each gave EINVAL", tried);
}

static void run_reserved(struct check_ctx *ctx)
{
	uint64_t reserved = UINT64_MAX;
	const struct fact *fact;
	struct pmu_field field;

	for (size_t cursor = 0; (fact = facts_next(ctx->facts, &cursor));)
		if (!strncmp(fact->id, FORMAT_PREFIX, strlen(FORMAT_PREFIX)) &&
		    pt_config_field(ctx->facts, fact->id + strlen(FORMAT_PREFIX), &field) &&
		    !field.word)
			reserved &= ~field.mask;
	if (reserved == UINT64_MAX)
		check_skip(ctx, "intel_pt/format cannot be read");
	for (unsigned int bit = 0; bit < 64; bit++) {
		struct recording recording = recording_plan(ctx);

		recording.event.attr.fields.config |= BIT(bit);
		if (reserved & BIT(bit))
			expect_refusal(
				&recording, EINVAL,
				arena_printf(ctx->facts->arena, "reserved config bit %u", bit));
	}
	check_pass(ctx, "%d reserved bits each gave EINVAL", __builtin_popcountll(reserved));
}

static void run_dependent(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);

	pt_set(&recording, "pt", 0);
	expect_refusal(&recording, EINVAL, "branch without pt");
	pt_set(&recording, "pt", 1);
	pt_set(&recording, "fup_on_ptw", 1);
	expect_refusal(&recording, EINVAL, "fup_on_ptw without ptw");
	check_pass(ctx, "branch without pt, and fup_on_ptw without ptw, each gave EINVAL");
}

static void run_exclusive(struct check_ctx *ctx)
{
	struct recording first = recording_start(ctx, false), second = recording_plan(ctx);

	expect_refusal(&second, EBUSY, "a second PT event on one thread");
	recording_run(&first, 1);
	judge_recording(&first);
}

const struct check pt_refusal_checks[] = {
	{ CHECK("pt.config.unadvertised", NEED_PT, run_unadvertised,
		"A setting that the capabilities do not advertise is refused") },
	{ CHECK("pt.config.reserved", NEED_PT, run_reserved,
		"Every config bit that no format file names is refused") },
	{ CHECK("pt.config.dependent", NEED_PT, run_dependent,
		"A setting is refused without the one that it depends on") },
	{ CHECK("pt.exclusive", NEED_PT, run_exclusive,
		"A second event on a thread gets EBUSY, and the first is unharmed") },
	{ 0 },
};
