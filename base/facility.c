#include "base/facility.h"

static const struct {
	const char *id, *title, *users;
} facilities[FACILITY_COUNT] = {
	[FACILITY_PT] = { "pt", "Intel PT",
			  "gdb's record btrace pt or perf record -e intel_pt//u" },
	[FACILITY_BTS] = { "bts", "BTS", "gdb's record btrace bts" },
	[FACILITY_BTS_AUX] = { "bts-aux", "intel_bts", "perf record -e intel_bts//u" },
	[FACILITY_CORESIGHT] = { "coresight", "CoreSight", "perf record -e cs_etm//" },
	[FACILITY_BRANCH_STACK] = { "branch-stack", "LBR/BRS/BRBE", "perf record -b" },
	[FACILITY_SPE] = { "spe", "SPE", "perf record -e arm_spe//" },
};

const char *facility_id(enum facility facility)
{
	return facilities[facility].id;
}

const char *facility_title(enum facility facility)
{
	return facilities[facility].title;
}

const char *facility_users(enum facility facility)
{
	return facilities[facility].users;
}
