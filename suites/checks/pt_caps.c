/* pt.config.caps: what the driver advertises is what the CPU has. */
#include "suites/pt.h"
#include "suites/table.h"

#include <inttypes.h>
#include <string.h>

static const struct capability {
	const char *name, *leaf;
	unsigned int shift, width;
} capabilities[] = {
	{ "max_subleaf", "0.eax", 0, 32 },
	{ "cr3_filtering", "0.ebx", 0, 1 },
	{ "psb_cyc", "0.ebx", 1, 1 },
	{ "ip_filtering", "0.ebx", 2, 1 },
	{ "mtc", "0.ebx", 3, 1 },
	{ "ptwrite", "0.ebx", 4, 1 },
	{ "power_event_trace", "0.ebx", 5, 1 },
	{ "event_trace", "0.ebx", 7, 1 },
	{ "tnt_disable", "0.ebx", 8, 1 },
	{ "topa_output", "0.ecx", 0, 1 },
	{ "topa_multiple_entries", "0.ecx", 1, 1 },
	{ "single_range_output", "0.ecx", 2, 1 },
	{ "output_subsys", "0.ecx", 3, 1 },
	{ "payloads_lip", "0.ecx", 31, 1 },
	{ "num_address_ranges", "1.eax", 0, 3 },
	{ "mtc_periods", "1.eax", 16, 16 },
	{ "cycle_thresholds", "1.ebx", 0, 16 },
	{ "psb_periods", "1.ebx", 16, 16 },
};

/* The first file that differs from this kind of core, or NULL. *@value is what CPUID says. */
static const struct capability *first_difference(const struct facts *facts, unsigned int kind,
						 uint64_t *value)
{
	for (const struct capability *at = capabilities;
	     at < capabilities + ARRAY_SIZE(capabilities); at++) {
		const struct fact *file = facts_find(facts, "pt.caps.%s", at->name);
		const struct fact *leaf =
			facts_find(facts, "cpuid.kind%u.leaf_14_%s", kind, at->leaf);

		*value = (uint64_t)leaf->number >> at->shift & (BIT(at->width) - 1);
		if (file->state == FACT_PRESENT && leaf->state == FACT_PRESENT &&
		    *value != (uint64_t)file->number)
			return at;
	}
	return NULL;
}

/* The driver asks one CPU, so on a hybrid any kind of core may be the one. */
static void run_caps(struct check_ctx *ctx)
{
	const struct facts *facts = ctx->facts;
	const struct capability *differing;
	uint64_t value;

	if (!fact_true(facts, FACT_CPUID_PT) || !facts_find(facts, "pt.caps.topa_output")->origin)
		check_skip(ctx, "CPUID and sysfs do not both describe PT");
	for (unsigned int kind = 0; facts_find(facts, "cpuid.kind%u.cpus", kind)->origin; kind++)
		if (!first_difference(facts, kind, &value))
			check_pass(ctx, "intel_pt/caps agrees with CPUID leaf 0x14");
	if (fact_true(facts, FACT_CPUID_HYBRID) &&
	    !fact_is(facts, FACT_CPUID_CPUS, fact_text_or(facts, FACT_CPU_ONLINE, "")))
		check_skip(ctx,
			   "the driver may have asked a kind of core that this process cannot use");

	differing = first_difference(facts, 0, &value);
	if (!strcmp(differing->name, "num_address_ranges") &&
	    pt_capability(ctx, differing->name) == (value & 3))
		check_meets(ctx, &defect_address_ranges);
	check_fail(ctx, "caps/%s is %#" PRIx64 ", but CPUID says %#" PRIx64, differing->name,
		   pt_capability(ctx, differing->name), value);
}

const struct check pt_caps_checks[] = {
	{ CHECK("pt.config.caps", NEED_PT_FACTS, run_caps,
		"The capabilities in sysfs are those that CPUID gives") },
	{ 0 },
};
