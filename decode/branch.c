#include "decode/branch.h"

#include "base/memory.h"

#include <stdlib.h>

const struct branch_site *code_next_site(const struct code_map *code, uint64_t ip)
{
	size_t low = 0, high = code->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (code->sites[middle].address < ip)
			low = middle + 1;
		else
			high = middle;
	}
	return ip >= code->start && low < code->count ? &code->sites[low] : NULL;
}

bool is_kernel_address(uint64_t address)
{
	return address >> 63;
}

void branch_list_add_at(struct branch_list *list, uint64_t from, uint64_t to, bool taken,
			size_t offset)
{
	list->items = array_grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = (struct branch){ from, to, taken, (uint32_t)offset };
}

void branch_list_add(struct branch_list *list, uint64_t from, uint64_t to, bool taken)
{
	branch_list_add_at(list, from, to, taken, 0);
}

void branch_list_append(struct branch_list *list, const struct branch_list *more, bool taken_only)
{
	for (size_t i = 0; i < more->count; i++) {
		const struct branch *branch = &more->items[i];

		if (branch->taken || !taken_only)
			branch_list_add(list, branch->from, branch->to, branch->taken);
	}
}

void branch_list_release(struct branch_list *list)
{
	free(list->items);
	*list = (struct branch_list){ 0 };
}
