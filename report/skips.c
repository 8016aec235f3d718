#include "report/skips.h"

#include <string.h>

static bool skipped_for(const struct check_result *result, const char *reason)
{
	return result->status == CHECK_SKIP && !strcmp(result->message, reason);
}

static bool reason_is_new(const struct results *results, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (skipped_for(&results->items[i], results->items[index].message))
			return false;
	return results->items[index].status == CHECK_SKIP;
}

/* How many results from @first on make up a whole suite that skipped for @reason, or 0. */
static size_t skipped_suite_size(const struct results *results, size_t first, const char *reason)
{
	const char *id = results->items[first].id;
	size_t prefix = strcspn(id, ".") + 1, end = first;

	if (first && !strncmp(results->items[first - 1].id, id, prefix))
		return 0;
	for (; end < results->count && !strncmp(results->items[end].id, id, prefix); end++)
		if (!skipped_for(&results->items[end], reason))
			return 0;
	return end - first;
}

static void gather(struct arena *arena, const struct results *results, struct skip_group *group)
{
	struct collector names;
	FILE *out = collector_open(&names);

	for (size_t at = 0; at < results->count; at++) {
		const char *id = results->items[at].id;
		size_t suite_size = skipped_suite_size(results, at, group->reason);

		if (!skipped_for(&results->items[at], group->reason))
			continue;
		fputs(group->count++ ? ", " : "", out);
		if (suite_size < 2) {
			fputs(id, out);
			continue;
		}
		fprintf(out, "%.*s.*", (int)strcspn(id, "."), id);
		group->count += suite_size - 1;
		at += suite_size - 1;
	}
	group->checks = collector_close(&names, arena);
}

bool skips_next(struct arena *arena, const struct results *results, size_t *cursor,
		struct skip_group *group)
{
	while (*cursor < results->count && !reason_is_new(results, *cursor))
		++*cursor;
	if (*cursor == results->count)
		return false;
	*group = (struct skip_group){ .reason = results->items[(*cursor)++].message };
	gather(arena, results, group);
	return true;
}
