/* Branches, and the table of branch sites that stands in for a disassembler. */
#ifndef DECODE_BRANCH_H
#define DECODE_BRANCH_H

/* Macros, because the workloads' assembly source uses them too. */
#define BRANCH_CONDITIONAL 0
#define BRANCH_JUMP 1
#define BRANCH_CALL 2
#define BRANCH_INDIRECT_JUMP 3
#define BRANCH_INDIRECT_CALL 4
#define BRANCH_RETURN 5
#define BRANCH_SYSCALL 6

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct branch_site {
	uint64_t address;
	uint64_t next;	 /* the instruction after it */
	uint64_t target; /* 0 unless the instruction names it */
	uint64_t kind;
	const char *name;
};

/* Code from @start to its last site, with every branch in it listed by rising address. */
struct code_map {
	uint64_t start;
	const struct branch_site *sites;
	size_t count;
};

/* The first branch that execution from @ip reaches, or NULL if @ip is outside the code. */
const struct branch_site *code_next_site(const struct code_map *code, uint64_t ip);

struct branch {
	uint64_t from;
	uint64_t to; /* the next instruction, if not taken */
	bool taken;
	uint32_t offset; /* where in a trace it was found */
};

bool is_kernel_address(uint64_t address);

/* Starts zeroed. */
struct branch_list {
	struct branch *items;
	size_t count;
};

void branch_list_add(struct branch_list *list, uint64_t from, uint64_t to, bool taken);
void branch_list_add_at(struct branch_list *list, uint64_t from, uint64_t to, bool taken,
			size_t offset);
void branch_list_append(struct branch_list *list, const struct branch_list *more, bool taken_only);
void branch_list_release(struct branch_list *list);

/* Where and why a decoder stopped early. */
struct decode_error {
	size_t offset;
	const char *reason;
};

#endif
#endif
