/* What a check needs of the machine before it can say anything. */
#ifndef SUITES_NEEDS_H
#define SUITES_NEEDS_H

#include "base/facility.h"
#include "probes/facts.h"

enum need {
	NEED_FACTS, /* and nothing else: such a check records nothing */
	NEED_PERF_EVENTS,
	NEED_PT,
	NEED_BTS,
	NEED_BTS_AUX,
};

const char *need_name(enum need need);
/* NO_FACILITY if the need is none's. */
enum facility need_facility(enum need need);
/* Why this machine does not meet @need, or NULL if it does. */
const char *need_unmet(const struct facts *facts, enum need need);

#endif
