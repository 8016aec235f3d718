/* The ways of recording branches that get a verdict. */
#ifndef BASE_FACILITY_H
#define BASE_FACILITY_H

enum facility {
	FACILITY_PT,
	FACILITY_BTS,
	FACILITY_BTS_AUX,
	FACILITY_CORESIGHT,
	FACILITY_BRANCH_STACK,
	FACILITY_SPE,
	FACILITY_COUNT,
};

/* The stable name that scripts use: "bts-aux". */
const char *facility_id(enum facility facility);
/* The name in a sentence: "Intel PT". */
const char *facility_title(enum facility facility);
/* Who records this way. */
const char *facility_users(enum facility facility);

#endif
