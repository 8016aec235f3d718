/* pt.*: returns, and the ways into and out of the kernel. */
#include "suites/pt.h"
#include "suites/table.h"

#include <errno.h>

#define KERNEL_TRACE_PAGES 64
#define KERNEL_TRACE_STEPS 16

/* Each indirect branch or return that has no TIP was compressed. */
static size_t count_compressed_returns(struct recording *recording)
{
	struct code_map code = workload_code();
	size_t need_a_target = 0;

	recording_open(recording);
	recording_run(recording, 4);
	judge_branches(recording);
	for (size_t i = 0; i < recording->expected.count; i++) {
		uint64_t kind = code_next_site(&code, recording->expected.items[i].from)->kind;

		need_a_target += kind == BRANCH_RETURN || kind == BRANCH_INDIRECT_CALL ||
				 kind == BRANCH_INDIRECT_JUMP;
	}
	return need_a_target - pt_packets(recording).of_kind[PT_TIP];
}

static void run_compressed(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	size_t compressed = count_compressed_returns(&recording);

	if (!compressed)
		check_skip(ctx, "this CPU compresses no returns, which it need not");
	check_pass(ctx, "%zu compressed returns each led back to their call", compressed);
}

static void run_uncompressed(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	size_t compressed;

	pt_set(&recording, "noretcomp", 1);
	compressed = count_compressed_returns(&recording);
	if (compressed)
		check_fail(ctx, "%zu returns were compressed in spite of noretcomp", compressed);
	check_pass(ctx, "every return among %zu branches has its own TIP",
		   recording.expected.count);
}

/* For workloads that make much trace, or take long, in each step. */
static void run_short_bursts(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	recording.burst_steps = 8;
	recording_run(&recording, 8);
	judge_recording(&recording);
}

static void run_disabled(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	for (int i = 0; i < 3; i++) {
		recording_run_unseen(&recording, -1);
		recording_run(&recording, 1);
	}
	judge_recording(&recording);
}

static void run_user_only(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	struct packets packets;

	recording_run(&recording, 2);
	packets = pt_packets(&recording);
	for (const struct pt_item *at = packets.items; at < packets.items + packets.count; at++) {
		/* Erratum BDM70 puts a stray address into PSB+ while tracing is off. */
		if (at->has_ip && is_kernel_address(at->ip) && !at->in_psb)
			pt_fail_at(&packets, at, "a packet has a kernel address");
	}
	judge_branches(&recording);
	check_pass(ctx, "no packet around %zu system calls has a kernel address", recording.steps);
}

/* The kernel's own branches cannot be followed without its code, so only the crossings count. */
static void run_kernel(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	size_t round_trips = 0;
	struct packets packets;
	bool in_kernel = false;

	recording.event.attr.fields.exclude_kernel = 0;
	if (perf_open(&(union perf_attr){ .fields = { .type = PERF_TYPE_NONE } },
		      PERF_THIS_THREAD) == -EACCES)
		check_skip(ctx, "this user may not trace the kernel");
	recording.event.layout.aux_pages = KERNEL_TRACE_PAGES;
	recording_open(&recording);
	recording_burst(&recording, KERNEL_TRACE_STEPS);
	packets = pt_packets(&recording);
	for (const struct pt_item *at = packets.items; at < packets.items + packets.count; at++) {
		if (at->kind != PT_TIP || !at->has_ip)
			continue;
		round_trips += in_kernel && at->ip == site_syscall_enter.next;
		in_kernel = is_kernel_address(at->ip);
	}
	if (round_trips < KERNEL_TRACE_STEPS)
		check_fail(ctx, "only %zu of %d system calls are traced into the kernel and back",
			   round_trips, KERNEL_TRACE_STEPS);
	check_pass(ctx, "all %d system calls are traced into the kernel and back",
		   KERNEL_TRACE_STEPS);
}

const struct check pt_flow_checks[] = {
	{ CHECK("pt.returns.compressed", NEED_PT, run_compressed,
		"A compressed return leads back to its call"),
	  .workload = &workload_nest },
	{ CHECK("pt.returns.uncompressed", NEED_PT, run_uncompressed,
		"With noretcomp, every return carries its target"),
	  .workload = &workload_nest },
	{ CHECK("pt.returns.deep", NEED_PT, run_short_bursts,
		"Returns stay right beyond the 64 calls that the CPU remembers"),
	  .workload = &workload_deep },
	{ CHECK("pt.syscalls", NEED_PT, run_short_bursts,
		"The trace stops at a system call and resumes right after it"),
	  .workload = &workload_syscall },
	{ CHECK("pt.signals", NEED_PT, run_short_bursts,
		"The trace follows a signal into its handler and back"),
	  .workload = &workload_signal },
	{ CHECK("pt.disabled", NEED_PT, run_disabled,
		"Nothing is recorded while the event is disabled") },
	{ CHECK("pt.user-only", NEED_PT, run_user_only,
		"With exclude_kernel, no kernel address appears"),
	  .workload = &workload_syscall },
	{ CHECK("pt.kernel", NEED_PT, run_kernel,
		"Where it is allowed, system calls are traced through the kernel"),
	  .workload = &workload_syscall },
	{ 0 },
};
