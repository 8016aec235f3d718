/* The answer for one facility. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "report/findings.h"

/* What a trace passes on its way to the user. */
enum link {
	LINK_CPU,
	LINK_HYPERVISOR,
	LINK_KERNEL,
	LINK_PERMISSION,
	LINK_RECORD,
	LINK_DECODE,
	LINK_COUNT,
};

enum link_state {
	LINK_UNTESTED,
	LINK_OK,
	LINK_BROKEN,	   /* the first cause is here */
	LINK_ALSO_BLOCKED, /* a later one is */
};

struct verdict {
	enum verdict_status status;
	enum cause cause;
	const struct finding *finding; /* the first cause; NULL if nothing stands in the way */
	const char *summary, *next_step;
	uint64_t branches; /* compared and found right */
	enum link_state chain[LINK_COUNT];
};

struct verdict verdict_for(const struct subject *subject, const struct findings *findings);

const char *link_name(enum link link);
const char *link_state_name(enum link_state state);

#endif
