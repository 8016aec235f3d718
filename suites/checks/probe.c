/* probe.*: what the machine says about itself is consistent. */
#include "probes/pmus.h"
#include "suites/table.h"

#include <string.h>

/* The kernel may drop a flag, for clearcpuid= or an erratum. It has no reason to add one. */
static void run_cpu_flags(struct check_ctx *ctx)
{
	const char *invented = fact_text_or(ctx->facts, FACT_FLAGS_INVENTED, NULL);

	if (!invented)
		check_skip(ctx, "CPUID and the flags in /proc/cpuinfo are not both readable");
	if (*invented)
		check_fail(ctx, "/proc/cpuinfo has flags that CPUID does not: %s", invented);
	check_pass(ctx, "CPUID has every tracing flag that /proc/cpuinfo shows");
}

static void run_pmu_files(struct check_ctx *ctx)
{
	const struct fact *fact;
	size_t files = 0;

	for (size_t cursor = 0; (fact = facts_next(ctx->facts, &cursor));) {
		if (!strstr(fact->origin, PMU_DEVICES "/"))
			continue;
		if (fact->state == FACT_MALFORMED)
			check_fail(ctx, "%s: %s", fact->origin, fact->note);
		files += fact->state == FACT_PRESENT && fact->type != FACT_BOOL;
	}
	if (!files)
		check_skip(ctx, "sysfs shows no core or trace PMU");
	check_pass(ctx, "%zu values read", files);
}

const struct check probe_checks[] = {
	{ CHECK("probe.cpu-flags", NEED_FACTS, run_cpu_flags,
		"/proc/cpuinfo claims no tracing feature that CPUID denies") },
	{ CHECK("probe.pmu-files", NEED_FACTS, run_pmu_files,
		"The sysfs files of the core and trace PMUs are well-formed") },
	{ 0 },
};
