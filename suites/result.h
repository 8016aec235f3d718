/* What the checks found: all that a report needs to know of the suites. */
#ifndef SUITES_RESULT_H
#define SUITES_RESULT_H

#include "base/facility.h"

#include <stddef.h>
#include <stdint.h>

enum check_status {
	CHECK_PASS,
	CHECK_FAIL,
	CHECK_SKIP,
	CHECK_BROKEN, /* it could not be set up, crashed or hung */
	CHECK_KNOWN,  /* it met a recognised upstream defect */
	CHECK_STATUS_COUNT,
};

/* How far a failed recording got. */
enum symptom {
	SYMPTOM_NONE,
	SYMPTOM_NOT_RECORDED, /* data is missing */
	SYMPTOM_SUSPENDED,    /* the driver says that it was kept from tracing */
	SYMPTOM_WRONG_TRACE,  /* there is data, but not of the branches that ran */
};

#define NO_FACILITY FACILITY_COUNT

struct check_result {
	const char *id;
	const char *promise;
	enum facility facility;
	enum check_status status;
	enum symptom symptom;
	const char *message; /* printable; what was measured, or why it skipped or failed */
	uint64_t branches;   /* how many were compared and found right */
	unsigned int attempts;
};

struct results {
	struct check_result *items;
	size_t count;
};

const char *check_status_name(enum check_status status);
void results_add(struct results *results, const struct check_result *result);
void results_release(struct results *results);

size_t results_count(const struct results *results, enum check_status status);
size_t results_count_for(const struct results *results, enum facility facility,
			 enum check_status status);

#endif
