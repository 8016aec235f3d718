#include "report/report.h"

/* A branch stack and SPE only sample, so they do not answer the question. */
#define FOR_TRACING (FOR_INTEL | FOR(CORESIGHT))

static const char *tracing_with(const struct report *report, enum verdict_status status)
{
	unsigned int facilities = 0;

	for (enum facility facility = 0; facility < FACILITY_COUNT; facility++)
		if (report->verdicts[facility].status == status)
			facilities |= 1U << facility;
	return facilities_text(report->facts->arena, facilities & FOR_TRACING, facility_title);
}

static void sum_up(struct report *report)
{
	static const struct {
		enum verdict_status status;
		const char *opening;
	} answers[] = {
		{ VERDICT_BROKEN, "Hardware branch tracing is broken on this machine: " },
		{ VERDICT_WORKS, "Hardware branch tracing works on this machine: " },
		{ VERDICT_AVAILABLE, "Hardware branch tracing is available, but unproven: " },
		{ VERDICT_UNKNOWN, "Could not tell whether this machine can trace with " },
	};
	const char *working = tracing_with(report, VERDICT_WORKS);
	struct arena *arena = report->facts->arena;

	report->overall = VERDICT_UNAVAILABLE;
	report->headline = "Hardware branch tracing does not work on this machine.";
	for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
		const char *names = tracing_with(report, answers[i].status);

		if (!*names)
			continue;
		report->overall = answers[i].status;
		report->headline = arena_printf(arena, "%s%s.", answers[i].opening, names);
		break;
	}
	if (report->overall == VERDICT_BROKEN && *working)
		report->headline =
			arena_printf(arena, "%s Working: %s.", report->headline, working);
}

static const char *describe_machine(const struct facts *facts)
{
	struct collector text;
	FILE *out = collector_open(&text);

	fputs(fact_text_or(facts, FACT_CPU_BRAND,
			   fact_text_or(facts, FACT_CPU_ARCH, "Unknown CPU")),
	      out);
	if (fact_true(facts, FACT_VIRT_GUEST))
		fprintf(out, ", %s guest", facts->fixed[FACT_VIRT_HYPERVISOR].text);
	else if (fact_false(facts, FACT_VIRT_GUEST))
		fputs(", bare metal", out);
	if (fact_true(facts, FACT_CONTAINER_RUNTIME))
		fprintf(out, ", %s container", facts->fixed[FACT_CONTAINER_RUNTIME].text);
	if (fact_true(facts, FACT_CONTAINER_KUBERNETES))
		fputs(", Kubernetes pod", out);
	if (fact_known(facts, FACT_KERNEL_RELEASE))
		fprintf(out, ", Linux %s", facts->fixed[FACT_KERNEL_RELEASE].text);
	if (fact_known(facts, FACT_PROCESS_ROOT))
		fputs(fact_true(facts, FACT_PROCESS_ROOT) ? ", as root" : ", as an ordinary user",
		      out);
	if (fact_true(facts, FACT_PROCESS_USER_NAMESPACE))
		fputs(" in a user namespace", out);
	return collector_close(&text, facts->arena);
}

static const char *tally(struct arena *arena, const struct results *results)
{
	size_t broken = results_count(results, CHECK_BROKEN);
	size_t known = results_count(results, CHECK_KNOWN);

	return arena_printf(arena, "%zu passed, %zu failed, %zu skipped%s%s",
			    results_count(results, CHECK_PASS), results_count(results, CHECK_FAIL),
			    results_count(results, CHECK_SKIP),
			    broken ? arena_printf(arena, ", %zu broken", broken) : "",
			    known ? arena_printf(arena, ", %zu known", known) : "");
}

void report_diagnose(struct report *report)
{
	struct subject subject = { report->facts, report->results, 0 };

	report->findings = findings_for(report->facts, report->results);
	for (; subject.facility < FACILITY_COUNT; subject.facility++)
		report->verdicts[subject.facility] = verdict_for(&subject, &report->findings);
	for (size_t i = 0; i < report->requirement_count; i++)
		requirement_judge(&report->requirements[i], report->facts, report->results,
				  &report->verdicts[report->requirements[i].facility]);
	sum_up(report);
	report->machine = describe_machine(report->facts);
	report->tally = tally(report->facts->arena, report->results);
}

enum exit_status report_exit_status(const struct report *report)
{
	for (size_t i = 0; i < report->requirement_count; i++)
		if (!report->requirements[i].met)
			return EXIT_REQUIREMENT_UNMET;
	if (results_count(report->results, CHECK_FAIL) ||
	    results_count(report->results, CHECK_BROKEN))
		return EXIT_CHECK_FAILED;
	return EXIT_NO_FAILURE;
}
