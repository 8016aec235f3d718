#include "suites/recording.h"

#include "probes/events.h"
#include "suites/records.h"
#include "suites/workload.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>

/* Ten times what any check needs. */
#define BRANCH_LIMIT 2000000

/* Stays on one CPU: PT counts the bytes to its next PSB for each CPU, not for each thread. */
static void pin_within(struct check_ctx *ctx, const struct ranges *cpus)
{
	unsigned int cpu = (unsigned int)sched_getcpu();
	int err;

	if (!ranges_count(cpus))
		return;
	while (!ranges_has(cpus, cpu))
		cpu = (cpu + 1) % RANGES_LIMIT;
	err = affinity_pin(cpu);
	if (err)
		check_broken(ctx, err, "moving to a CPU that the event traces");
}

static void open_rings(struct recording *recording, enum facility facility)
{
	struct check_ctx *ctx = recording->ctx;
	struct perf_mapping mapping;
	struct trace_event event;
	int err;

	if (!trace_event_for(ctx->facts, facility, &event))
		check_skip(ctx, "sysfs does not describe the event");
	pin_within(ctx, &event.cpus);
	recording->fd = perf_open(&event.attr, 0);
	if (recording->fd < 0)
		check_broken(ctx, recording->fd, "opening the event");
	event.layout.overwrite = recording->overwrite;
	err = perf_map(recording->fd, &event.layout, &mapping);
	if (err)
		check_broken(ctx, err, "mapping the trace buffer");

	recording->ring = mapping.aux ? ring_aux(&mapping) : ring_data(&mapping);
	if (mapping.aux)
		recording->sideband = ring_data(&mapping);
}

static void run_steps(struct recording *recording, size_t steps)
{
	struct check_ctx *ctx = recording->ctx;
	uint8_t *pattern = memory_check(malloc(steps));
	struct branch_list predicted = { 0 };
	int err;

	workload_pattern(&ctx->seed, pattern, steps);
	err = workload_run(ctx->check->workload, recording->fd, pattern, steps);
	if (err)
		check_broken(ctx, err, "switching the event on and off");
	workload_predict(ctx->check->workload, pattern, steps, &predicted);
	for (const struct branch *at = predicted.items; at < predicted.items + predicted.count;
	     at++)
		if (at->taken || !recording->route->taken_only)
			branch_list_add(&recording->expected, at->from, at->to, at->taken);
	branch_list_release(&predicted);
	free(pattern);
}

static CHECK_ENDING void fail_recording(struct recording *recording, enum symptom symptom,
					const char *what)
{
	check_note_symptom(recording->ctx, symptom);
	check_fail(recording->ctx, "%s, after %" PRIu64 " bytes of trace", what,
		   recording->written);
}

static void read_sideband(struct recording *recording)
{
	struct ring_copy copy = { 0 };
	struct record record;
	uint64_t flags = 0;

	if (ring_consume(&recording->sideband, &copy))
		fail_recording(recording, SYMPTOM_NOT_RECORDED, "data_head has left the ring");
	for (size_t cursor = 0; !record_next(&copy, &cursor, &record);)
		if (record.header.type == PERF_RECORD_AUX)
			flags |= record.words[2];
	free(copy.bytes);

	if (flags & PERF_AUX_FLAG_PARTIAL)
		fail_recording(recording, SYMPTOM_SUSPENDED,
			       "the driver could not trace (PARTIAL flag)");
	if (flags & PERF_AUX_FLAG_TRUNCATED) {
		/* The interrupt that moves the CPU on to the next region can come late. */
		check_allow_retry(recording->ctx);
		fail_recording(recording, SYMPTOM_NOT_RECORDED,
			       "the trace was cut off (TRUNCATED flag) although the ring had room");
	}
}

/* Returns how many bytes the head has moved. */
static uint64_t run_burst(struct recording *recording, size_t steps)
{
	uint64_t head_before = ring_head(&recording->ring), moved;

	recording->bursts =
		array_grow(recording->bursts, recording->burst_count, sizeof(*recording->bursts));
	recording->bursts[recording->burst_count++] =
		(struct burst){ recording->written, recording->expected.count };
	run_steps(recording, steps);
	if (recording->sideband.size)
		read_sideband(recording);

	moved = (ring_head(&recording->ring) - head_before) % recording->ring.size;
	recording->written += moved;
	if (!recording->overwrite && ring_consume(&recording->ring, &recording->consumed))
		fail_recording(recording, SYMPTOM_NOT_RECORDED,
			       "the head is not within a lap of the tail");
	return moved;
}

void recording_burst(struct recording *recording, size_t steps)
{
	if (!run_burst(recording, steps))
		fail_recording(recording, SYMPTOM_NOT_RECORDED,
			       "the workload ran but the head did not move");
	if (recording->expected.count > BRANCH_LIMIT)
		fail_recording(recording, SYMPTOM_NOT_RECORDED,
			       "far more branches ran than the trace can hold");
}

void recording_fill(struct recording *recording, uint64_t bytes)
{
	while (recording->written < bytes)
		recording_burst(recording, recording->route->burst_steps);
}

/* Only Intel's driver turns the period-1 event into BTS. Others interrupt at each branch. */
static void skip_ordinary_sampling(struct recording *recording)
{
	struct branch_list samples = { 0 };
	struct ring_copy copy = { 0 };
	struct decode_error error;
	bool has_targets = false;

	ring_read(&recording->ring, 0, run_burst(recording, 1), &copy);
	recording->route->decode(&copy, recording->ring.size, &samples, &error);
	for (size_t i = 0; i < samples.count; i++)
		has_targets |= samples.items[i].to != 0;
	if (!has_targets)
		check_skip(recording->ctx,
			   "the branch event is ordinary sampling, without targets");
	branch_list_release(&samples);
	free(copy.bytes);
}

struct recording recording_start(struct check_ctx *ctx, bool overwrite)
{
	enum facility facility = need_facility(ctx->check->need);
	struct recording recording = {
		.ctx = ctx,
		.route = route_for(facility),
		.overwrite = overwrite,
	};

	open_rings(&recording, facility);
	if (facility == FACILITY_BTS && !fact_is(ctx->facts, FACT_CPU_VENDOR, "GenuineIntel"))
		skip_ordinary_sampling(&recording);
	return recording;
}
