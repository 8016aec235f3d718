/* Decoded branches against those that ran. */
#ifndef SUITES_COMPARISON_H
#define SUITES_COMPARISON_H

#include "base/memory.h"
#include "decode/branch.h"

/* Relative to a site, so that two runs read alike wherever the code was loaded. */
const char *describe_address(struct arena *arena, const struct code_map *code, uint64_t address);

struct comparison {
	const struct code_map *code; /* for names */
	const struct branch_list *expected, *decoded;
	/* How many of the oldest branches may be missing, having been overwritten. */
	size_t may_lack;
	bool ignore_sources;
	bool may_end_early; /* because the ring filled up */
};

/* The first branch that both lists have and disagree on, in words; NULL if there is none. */
const char *comparison_wrong_branch(struct arena *arena, const struct comparison *comparison);

/* Where in the trace that branch is; without one, where the last decoded branch is. */
size_t comparison_offset(const struct comparison *comparison);

/* NULL if the decoded branches are the expected ones, else the first difference in words. */
const char *comparison_difference(struct arena *arena, const struct comparison *comparison);

#endif
