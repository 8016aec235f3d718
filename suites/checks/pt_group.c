/* pt.group.*: other events that sample, pause, resume or write into the trace. */
#include "suites/pt.h"
#include "suites/records.h"
#include "suites/table.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SAMPLE_BYTES 16384
/* A burst of one touch step runs its call, faults, and then runs these. */
#define BRANCHES_AFTER_FAULT 2

#define PEBS_BASIC_BLOCK 4
#define PEBS_IP_ITEM 0

static int join_group(const struct recording *leader, union perf_attr attr)
{
	struct perf_place place = leader->place;

	place.group = leader->fd;
	attr.fields.disabled = 0;
	return perf_open(&attr, place);
}

static union perf_attr page_fault_attr(void)
{
	union perf_attr attr = perf_attr_user(PERF_TYPE_SOFTWARE);

	attr.fields.config = PERF_COUNT_SW_PAGE_FAULTS;
	attr.fields.sample_period = 1;
	return attr;
}

/* Runs a burst, one step that faults, and another burst. Returns how many branches came first. */
static size_t run_around_fault(struct recording *recording, int fault_event)
{
	uint64_t faults = 0;
	size_t before;

	recording->may_be_idle = true;
	recording_run_unseen(recording, -1); /* so that the code and its stack are paged in */
	recording_run(recording, 1);
	recording->workload = &workload_touch;
	recording_run_unseen(recording, -1);
	recording_burst(recording, 1);
	before = recording->expected.count - BRANCHES_AFTER_FAULT;
	recording->workload = &workload_mixed;
	recording_run(recording, 1);

	if (read(fault_event, &faults, sizeof(faults)) < 0 || faults != 1) {
		check_allow_retry(recording->ctx);
		check_skip(recording->ctx, "other page faults disturbed the known sequence");
	}
	return before;
}

static void run_sample(struct check_ctx *ctx)
{
	/* The driver samples only an overwritten ring, and WARNs about any other. */
	struct recording recording = recording_start(ctx, true);
	union perf_attr attr = page_fault_attr();
	struct ring_copy records = { 0 }, sample;
	struct perf_mapping mapping;
	struct record record;
	struct ring ring;
	int fd, err;

	attr.fields.sample_type = PERF_SAMPLE_AUX;
	attr.fields.aux_sample_size = SAMPLE_BYTES;
	fd = join_group(&recording, attr);
	if (fd == -EINVAL || fd == -E2BIG)
		check_skip(ctx, "the kernel has no AUX sampling");
	err = fd < 0 ? fd : perf_map(fd, &(struct perf_layout){ .data_pages = 8 }, &mapping);
	if (err)
		check_broken(ctx, err, "setting up the sampling event");
	recording.expected.count = run_around_fault(&recording, fd);

	ring = ring_data(&mapping);
	if (ring_consume(&ring, &records) || record_next(&records, &(size_t){ 0 }, &record) ||
	    record.header.type != PERF_RECORD_SAMPLE || record.words[0] != SAMPLE_BYTES ||
	    record.header.size < sizeof(record.header) + sizeof(uint64_t) + SAMPLE_BYTES)
		check_fail(ctx, "the page fault gave no sample with %d bytes of trace",
			   SAMPLE_BYTES);
	sample = (struct ring_copy){ records.bytes + sizeof(record.header) + sizeof(uint64_t),
				     SAMPLE_BYTES, 0 };
	check_keep_trace(ctx, sample.bytes, sample.size);
	check_pass(ctx, "the sample holds the %zu branches before its event, and no later one",
		   judge_trace(&recording, &sample, (struct allowance){ 0 }));
}

/* Returns the page-fault event that does @action to the trace. */
static int open_with_action(struct recording *recording, uint32_t action)
{
	union perf_attr attr = page_fault_attr();
	int err;

	if (action == AUX_RESUME)
		perf_attr_set_aux_action(&recording->event.attr, AUX_START_PAUSED);
	perf_attr_set_aux_action(&attr, action);
	err = recording_try_open(recording);
	if (!err)
		err = join_group(recording, attr);
	if (err == -EINVAL || err == -EOPNOTSUPP || err == -E2BIG)
		check_skip(recording->ctx, "the kernel cannot pause PT");
	if (err < 0)
		check_broken(recording->ctx, err, "opening the group");
	return err;
}

static void run_pause(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	int fd = open_with_action(&recording, AUX_PAUSE);

	recording.expected.count = run_around_fault(&recording, fd);
	check_pass(ctx, "the trace has the %zu branches before the event, and no later one",
		   judge_branches(&recording));
}

static void run_resume(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	int fd = open_with_action(&recording, AUX_RESUME);
	size_t before = run_around_fault(&recording, fd);

	recording.expected.items += before;
	recording.expected.count -= before;
	check_pass(ctx, "the trace has the %zu branches after the event, and no earlier one",
		   judge_branches(&recording));
}

static void run_pebs(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	struct code_map code = workload_code();
	struct trace_event sampler;
	struct packets packets;
	size_t located = 0;
	int fd;

	/* The branch event, on the kind of core that it counts on. */
	trace_event_for(ctx->facts, FACILITY_BTS, &sampler);
	if (ranges_count(&sampler.cpus))
		recording_move_to(&recording, ranges_next(&sampler.cpus, 0));
	sampler.attr.fields.sample_period = 1009;
	sampler.attr.fields.sample_type = PERF_SAMPLE_IP;
	sampler.attr.fields.precise_ip = 2;
	sampler.attr.fields.aux_output = 1;
	recording_open(&recording);
	fd = join_group(&recording, sampler.attr);
	if (fd < 0)
		check_skip(ctx, "the CPU or kernel does not offer PEBS via PT: %s", strerror(-fd));
	recording_run(&recording, 8);

	packets = pt_packets(&recording);
	for (const struct pt_item *at = packets.items; at < packets.items + packets.count; at++) {
		if (at->kind != PT_BIP || at->block_type != PEBS_BASIC_BLOCK ||
		    at->item_id != PEBS_IP_ITEM)
			continue;
		if (!code_next_site(&code, at->payload))
			pt_fail_at(&packets, at,
				   "a PEBS block has an address outside the workload");
		located++;
	}
	if (!located)
		check_fail(ctx, "the event overflowed many times, but the trace has no PEBS block");
	check_pass(ctx, "%zu PEBS blocks point into the workload, among %zu right branches",
		   located, judge_branches(&recording));
}

const struct check pt_group_checks[] = {
	{ CHECK("pt.group.sample", NEED_PT, run_sample,
		"An AUX sample holds the branches that led to its event"),
	  .suspect = &defect_sampling_race },
	{ CHECK("pt.group.pause", NEED_PT, run_pause,
		"An aux_pause event ends the trace where it happens") },
	{ CHECK("pt.group.resume", NEED_PT, run_resume,
		"An aux_resume event starts a paused trace where it happens") },
	{ CHECK("pt.group.pebs", NEED_PT, run_pebs,
		"PEBS records arrive in the trace as blocks, without harm to the branches") },
	{ 0 },
};
