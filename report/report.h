/* Everything that is said about one machine. Every format is rendered from this. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/requirement.h"

struct report {
	/* Given by the caller. */
	const struct facts *facts;
	const struct results *results;
	struct requirement *requirements;
	size_t requirement_count;

	/* Filled in by report_diagnose(), in the facts' arena. */
	struct findings findings;
	struct verdict verdicts[FACILITY_COUNT];
	enum verdict_status overall;
	const char *headline; /* the answer, in one sentence */
	const char *machine;  /* CPU, hypervisor, container, kernel and user */
	const char *tally;    /* "14 passed, 0 failed, 18 skipped" */
};

void report_diagnose(struct report *report);

enum exit_status {
	EXIT_NO_FAILURE = 0,
	EXIT_CHECK_FAILED = 1,
	EXIT_BAD_USAGE = 2,
	EXIT_REQUIREMENT_UNMET = 3,
};

enum exit_status report_exit_status(const struct report *report);

#endif
