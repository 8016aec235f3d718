#ifndef PROBES_PMUS_H
#define PROBES_PMUS_H

#define PMU_DEVICES "/sys/bus/event_source/devices"

/* The x86 core PMUs: one, or one for each kind of core, fastest first. NULL-terminated. */
extern const char *const core_pmu_names[];

#endif
