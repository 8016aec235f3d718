/* Every check, in the order in which they run. Published ids never change. */
#ifndef SUITES_TABLE_H
#define SUITES_TABLE_H

#include "suites/check.h"

/* NULL past the last. */
const struct check *check_at(size_t index);

/* The suites. Each ends with an entry that has no id. */
extern const struct check probe_checks[];
extern const struct check ring_record_checks[];
extern const struct check ring_control_checks[];
extern const struct check trace_checks[];

#endif
