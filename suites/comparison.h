/* Decoded branches against those that ran. */
#ifndef SUITES_COMPARISON_H
#define SUITES_COMPARISON_H

#include "base/memory.h"
#include "decode/branch.h"

struct comparison {
	const struct code_map *code; /* for names */
	const struct branch_list *expected, *decoded;
	/* How many of the oldest branches may be missing, having been overwritten. */
	size_t may_lack;
	bool ignore_sources;
};

/* The first branch that both lists have and disagree on, in words; NULL if there is none. */
const char *comparison_wrong_branch(struct arena *arena, const struct comparison *comparison);

/* NULL if the decoded branches are the expected ones, else the first difference in words. */
const char *comparison_difference(struct arena *arena, const struct comparison *comparison);

#endif
