#ifndef SUITES_RUNNER_H
#define SUITES_RUNNER_H

#include "suites/check.h"

#define CHECK_ATTEMPTS 5

struct run_plan {
	uint64_t seed;	     /* of the first run; each further one adds 1 */
	unsigned int repeat; /* at least 1 */
	unsigned int deadline_ms;
	bool dangerous;
};

#define DEFAULT_RUN_PLAN ((struct run_plan){ .seed = 1, .repeat = 1, .deadline_ms = 60000 })

/*
 * Skips @check if the machine lacks what it needs. A crash or hang is one broken result. Of
 * repeated runs, the first of the worst is reported.
 */
struct check_result check_run(const struct check *check, const struct facts *facts,
			      struct run_plan plan);

#endif
