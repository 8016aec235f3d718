#ifndef SUITES_RUNNER_H
#define SUITES_RUNNER_H

#include "suites/check.h"

#define CHECK_DEADLINE_MS 30000
#define CHECK_ATTEMPTS 5

/* Skips @check if the machine lacks what it needs. A crash or hang is one broken result. */
struct check_result check_run(const struct check *check, const struct facts *facts,
			      unsigned int deadline_ms);

#endif
