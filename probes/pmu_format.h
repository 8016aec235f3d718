/* A PMU's format/ files, which say where in the event's config words a setting goes. */
#ifndef PROBES_PMU_FORMAT_H
#define PROBES_PMU_FORMAT_H

#include "base/perf.h"

struct pmu_field {
	unsigned int word; /* 0 for config, else the N of configN */
	uint64_t mask;
};

/* Parses "config:10" or "config1:0-7,32-35". Returns 0 or -EINVAL. */
int pmu_field_parse(const char *text, struct pmu_field *field);

/* Replaces the field's bits with @value's, lowest first. Returns 0, or -ERANGE if it is too wide.
 */
int pmu_field_set(const struct pmu_field *field, uint64_t value, union perf_attr *attr);

#endif
