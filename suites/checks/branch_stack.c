/* branch-stack.*: LBR and BRS, which give the last few branches with each sample. */
#include "suites/comparison.h"
#include "suites/judge.h"
#include "suites/records.h"
#include "suites/table.h"

#include <string.h>

/* AMD also reports branches that were only speculated: perf_branch_entry's spec field is 1. */
#define IS_WRONG_PATH(flags) (((flags) >> 24 & 3) == 1)

struct entry {
	uint64_t from, to, flags;
};

static bool ran(const struct recording *recording, const struct entry *entry)
{
	struct code_map code = workload_code();
	const struct branch_site *site = code_next_site(&code, entry->from);
	/* AMD fuses a comparison with its branch, and may give the address of the pair. */
	bool may_be_fused = site->kind == BRANCH_CONDITIONAL &&
			    !fact_is(recording->ctx->facts, FACT_CPU_VENDOR, "GenuineIntel");
	uint64_t from = may_be_fused ? site->address : entry->from;

	for (size_t i = 0; i < recording->expected.count; i++)
		if (recording->expected.items[i].from == from &&
		    recording->expected.items[i].to == entry->to)
			return true;
	return false;
}

/* Entries that leave the workload are interrupts, or older than the burst. */
static size_t judge_sample(struct recording *recording, const struct record *record)
{
	size_t room = (record->header.size - sizeof(record->header)) / sizeof(struct entry),
	       edges = 0;
	struct code_map code = workload_code();
	struct check_ctx *ctx = recording->ctx;

	for (size_t i = 0; i < record->words[0] && i < room; i++) {
		struct entry entry;
		const char *edge;

		memcpy(&entry, record->body + sizeof(uint64_t) + i * sizeof(entry), sizeof(entry));
		if (!code_next_site(&code, entry.from) || !code_next_site(&code, entry.to) ||
		    IS_WRONG_PATH(entry.flags))
			continue;
		edges++;
		if (ran(recording, &entry))
			continue;
		edge = arena_printf(ctx->facts->arena, "%s -> %s",
				    describe_address(ctx->facts->arena, &code, entry.from),
				    describe_address(ctx->facts->arena, &code, entry.to));
		check_note_symptom(ctx, SYMPTOM_WRONG_TRACE);
		if (has_erratum_aaj122(ctx->facts))
			check_known(ctx, "CPU erratum AAJ122 gives LBR entries a wrong source: %s",
				    edge);
		check_fail(ctx, "an entry is %s, which is no branch that ran", edge);
	}
	return edges;
}

static void run_edges(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	struct ring_copy trace;
	struct record record;
	size_t edges = 0;

	recording.may_be_idle = true;
	recording_run(&recording, 4);
	trace = recording_trace(&recording);
	for (size_t cursor = 0; !record_next(&trace, &cursor, &record);)
		if (record.header.type == PERF_RECORD_SAMPLE)
			edges += judge_sample(&recording, &record);
	if (!edges) {
		check_allow_retry(ctx);
		check_note_symptom(ctx, SYMPTOM_NOT_RECORDED);
		check_fail(ctx, "%zu branches ran, but no sample has any of them",
			   recording.expected.count);
	}
	ctx->reply->branches = edges;
	check_pass(ctx, "all %zu entries in the workload are branches that ran", edges);
}

const struct check branch_stack_checks[] = {
	{ CHECK("branch-stack.edges", NEED_BRANCH_STACK, run_edges,
		"Every branch-stack entry is a branch that really ran") },
	{ 0 },
};
