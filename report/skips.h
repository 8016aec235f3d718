/* Folds the skips that share a reason. */
#ifndef REPORT_SKIPS_H
#define REPORT_SKIPS_H

#include "base/memory.h"
#include "suites/result.h"

#include <stdbool.h>

struct skip_group {
	const char *reason;
	const char *checks; /* "pt.*, ring.pause": a star if the whole suite is in the group */
	size_t count;
};

/* Gives each group once, from *@cursor = 0 on. Returns false at the end. */
bool skips_next(struct arena *arena, const struct results *results, size_t *cursor,
		struct skip_group *group);

#endif
