#include "suites/comparison.h"

#include <inttypes.h>

const char *describe_address(struct arena *arena, const struct code_map *code, uint64_t address)
{
	const struct branch_site *site = code_next_site(code, address);

	if (!site)
		return arena_printf(arena, "%#" PRIx64, address);
	if (site->address == address)
		return site->name;
	return arena_printf(arena, "%s-%" PRIu64, site->name, site->address - address);
}

static const char *describe_branch(struct arena *arena, const struct code_map *code,
				   const struct branch *branch)
{
	const char *from = describe_address(arena, code, branch->from);

	if (!branch->taken)
		return arena_printf(arena, "%s not taken", from);
	return arena_printf(arena, "%s -> %s", from, describe_address(arena, code, branch->to));
}

static bool same_branch(const struct branch *one, const struct branch *other, bool ignore_source)
{
	return (ignore_source || one->from == other->from) && one->to == other->to &&
	       one->taken == other->taken;
}

/* Counts from the end where the start may be missing, since only the end is then known. */
static const struct branch *find_wrong_branch(const struct comparison *comparison, size_t *number)
{
	size_t ran = comparison->expected->count, decoded = comparison->decoded->count;
	bool from_end = comparison->may_lack > 0;

	for (size_t i = 0; i < ran && i < decoded; i++) {
		const struct branch *found =
			&comparison->decoded->items[from_end ? decoded - 1 - i : i];

		*number = from_end ? ran - 1 - i : i;
		if (!same_branch(&comparison->expected->items[*number], found,
				 comparison->ignore_sources))
			return found;
	}
	return NULL;
}

const char *comparison_wrong_branch(struct arena *arena, const struct comparison *comparison)
{
	size_t number;
	const struct branch *found = find_wrong_branch(comparison, &number);

	if (!found)
		return NULL;
	return arena_printf(
		arena, "branch %zu of %zu was %s, but the trace has %s", number + 1,
		comparison->expected->count,
		describe_branch(arena, comparison->code, &comparison->expected->items[number]),
		describe_branch(arena, comparison->code, found));
}

size_t comparison_offset(const struct comparison *comparison)
{
	const struct branch_list *decoded = comparison->decoded;
	size_t number;
	const struct branch *found = find_wrong_branch(comparison, &number);

	if (!found && decoded->count)
		found = &decoded->items[decoded->count - 1];
	return found ? found->offset : 0;
}

const char *comparison_difference(struct arena *arena, const struct comparison *comparison)
{
	size_t ran = comparison->expected->count, decoded = comparison->decoded->count;
	const char *wrong = comparison_wrong_branch(arena, comparison);

	if (wrong)
		return wrong;
	if (comparison->may_end_early && decoded && decoded <= ran)
		return NULL;
	if (decoded > ran || (decoded < ran && !comparison->may_lack))
		return arena_printf(arena, "%zu branches ran, but the trace has %zu", ran, decoded);
	if (decoded + comparison->may_lack < ran)
		return arena_printf(arena,
				    "the ring holds at least the newest %zu branches, but only %zu "
				    "were read back",
				    ran - comparison->may_lack, decoded);
	return NULL;
}
