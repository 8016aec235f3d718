/* pt.buffer.*: sizes, laps, wakeups and the records that announce data. */
#include "suites/pt.h"
#include "suites/table.h"

#include <inttypes.h>
#include <poll.h>

#define LARGE_PAGES 64
#define MANY_LAPS 10
#define WATERMARK 8192

/* The driver gives only this size to the CPU as a single range, not as a table of regions. */
static void run_one_page(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);
	struct pt_reader reader = { 0 };
	struct ring_copy trace;

	recording.event.layout = (struct perf_layout){ 1, 1, true };
	recording.burst_steps = 8;
	recording_open(&recording);
	recording_fill(&recording, recording.ring.size * 7 / 2);
	trace = recording_trace(&recording);
	reader = (struct pt_reader){ .bytes = trace.bytes, .size = trace.size };
	if (!pt_reader_sync(&reader) || reader.offset > trace.size * 3 / 4) {
		check_allow_retry(ctx);
		check_skip(ctx, "no PSB fell early enough into so small a buffer");
	}
	judge_recording(&recording);
}

static void run_large(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);

	recording.event.layout.aux_pages = LARGE_PAGES;
	recording.event.layout.overwrite = true;
	recording.burst_steps = 512;
	recording_open(&recording);
	recording_fill(&recording, recording.ring.size * 9 / 8);
	judge_recording(&recording);
}

static void run_many_laps(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);

	recording_open(&recording);
	recording_fill(&recording, recording.ring.size * MANY_LAPS);
	judge_recording(&recording);
}

static void run_snapshots(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, true);

	for (int i = 0; i < 3; i++) {
		recording_run(&recording, 1);
		judge_branches(&recording);
	}
	check_pass(ctx, "each of three snapshots holds all that had run, %zu branches at last",
		   recording.expected.count);
}

/* Half the ring, the default, would wake the reader four times later. */
static void run_watermark(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);

	recording.event.layout.aux_pages = 16;
	recording.event.attr.fields.aux_watermark = WATERMARK;
	recording.keeps_tail = true;
	recording_open(&recording);
	do {
		struct pollfd readiness = { .fd = recording.fd, .events = POLLIN };
		bool ready;

		recording_run(&recording, 1);
		ready = poll(&readiness, 1, 0) > 0;
		if (ready != (recording.written >= WATERMARK))
			check_fail(
				ctx,
				"the event is %s after %" PRIu64 " bytes, with a watermark of %d",
				ready ? "readable" : "not readable", recording.written, WATERMARK);
	} while (recording.written < WATERMARK);
	recording_drain(&recording);
	judge_branches(&recording);
	check_pass(ctx, "the event became readable at %" PRIu64 " bytes and not before %d",
		   recording.written, WATERMARK);
}

static void run_aux_records(struct check_ctx *ctx)
{
	struct recording recording = pt_plan_dense(ctx);
	const struct sideband *sideband = &recording.sideband;

	recording_open(&recording);
	recording_fill(&recording, recording.ring.size * 5 / 4);
	if (sideband->aux_gaps)
		check_fail(ctx, "%zu of %zu AUX records do not begin where the one before ends",
			   sideband->aux_gaps, sideband->aux_records);
	if (sideband->aux_end != ring_head(&recording.ring))
		check_fail(ctx, "the AUX records end at %" PRIu64 ", but the head is at %" PRIu64,
			   sideband->aux_end, ring_head(&recording.ring));
	check_pass(ctx, "%zu AUX records cover all %" PRIu64 " bytes", sideband->aux_records,
		   recording.written);
}

const struct check pt_buffer_checks[] = {
	{ CHECK("pt.buffer.one-page", NEED_PT, run_one_page,
		"A one-page buffer, which takes another path in the CPU, wraps rightly"),
	  .draws_ring = true },
	{ CHECK("pt.buffer.large", NEED_PT, run_large,
		"Every page of a large buffer gets its part of the trace"),
	  .draws_ring = true, .suspect = &defect_topa_base },
	{ CHECK("pt.buffer.many-laps", NEED_PT, run_many_laps,
		"Head and tail do not drift over many laps"),
	  .draws_ring = true },
	{ CHECK("pt.buffer.snapshots", NEED_PT, run_snapshots,
		"Taking a snapshot loses nothing, and tracing goes on where it was") },
	{ CHECK("pt.buffer.watermark", NEED_PT, run_watermark,
		"The reader is woken when aux_watermark is reached, and not before") },
	{ CHECK("pt.buffer.aux-records", NEED_PT, run_aux_records,
		"PERF_RECORD_AUX records cover the data without gap or overlap") },
	{ 0 },
};
