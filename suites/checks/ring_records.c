/* ring.*, first half: what the data ring holds, and where. */
#include "suites/table.h"
#include "suites/toucher.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define FEW 50

static void run_order(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	struct ring_copy copy;

	toucher_touch(&toucher, FEW);
	copy = toucher_consume(&toucher);
	toucher_expect_pages(&toucher, &copy, 0, 0, FEW);
	check_pass(ctx, "%d faults gave %d samples in order", FEW, FEW);
}

static void expect_own_sample(struct check_ctx *ctx, const struct record *record)
{
	uint32_t ids[2], self = (uint32_t)getpid();

	memcpy(ids, &record->words[TOUCH_PID_TID], sizeof(ids));
	if (ids[0] != self || ids[1] != self)
		check_fail(ctx, "a sample of process %u names pid %u and tid %u", self, ids[0],
			   ids[1]);
	if ((record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
		check_fail(ctx, "a sample of user code has misc %#x", record->header.misc);
	if (!toucher_owns_ip(record->words[TOUCH_IP]))
		check_fail(ctx, "a sample's ip %#" PRIx64 " is not in the code that faulted",
			   record->words[TOUCH_IP]);
}

static void run_content(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	struct ring_copy copy;
	uint64_t previous = 0;
	size_t cursor = 0;

	toucher_touch(&toucher, FEW);
	copy = toucher_consume(&toucher);
	for (size_t page = 0; page < FEW; page++) {
		struct record record = toucher_expect_page(&toucher, &copy, &cursor, page);

		expect_own_sample(ctx, &record);
		if (record.words[TOUCH_TIME] < previous)
			check_fail(ctx, "time goes back by %" PRIu64 " ns at sample %zu",
				   previous - record.words[TOUCH_TIME], page);
		previous = record.words[TOUCH_TIME];
	}
	check_pass(ctx, "%d samples have the right ip, pid, tid, mode and order in time", FEW);
}

static void run_head(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), true);

	while (toucher.touched < 3 * toucher.capacity) {
		toucher_touch(&toucher, 7);
		if (ring_head(&toucher.ring) != toucher.touched * TOUCH_RECORD_SIZE)
			check_fail(ctx, "data_head is %" PRIu64 " after %zu bytes",
				   ring_head(&toucher.ring), toucher.touched * TOUCH_RECORD_SIZE);
	}
	check_pass(ctx, "data_head reached %" PRIu64 " in a ring of %zu bytes",
		   ring_head(&toucher.ring), toucher.ring.size);
}

static void run_straddle(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	struct ring_copy copy;
	struct record record;
	size_t cursor = 0, before_end;

	toucher_touch(&toucher, toucher.capacity);
	toucher_consume(&toucher);
	toucher_touch(&toucher, 1);
	copy = toucher_consume(&toucher);
	record = toucher_expect_page(&toucher, &copy, &cursor, toucher.capacity);
	expect_own_sample(ctx, &record);
	before_end = toucher.ring.size - copy.ring_offset;
	if (before_end >= TOUCH_RECORD_SIZE)
		check_fail(ctx, "the record at offset %zu does not cross the end",
			   copy.ring_offset);
	check_pass(ctx, "%zu bytes at the end and %zu at the start make one sample", before_end,
		   TOUCH_RECORD_SIZE - before_end);
}

static void run_wrap_consumer(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	size_t batch = toucher.capacity * 2 / 3;

	while (toucher.touched < 5 * toucher.capacity) {
		struct ring_copy copy;

		toucher_touch(&toucher, batch);
		copy = toucher_consume(&toucher);
		toucher_expect_pages(&toucher, &copy, 0, toucher.touched - batch, batch);
	}
	ctx->reply->ring = ring_picture(&toucher.ring, ring_head(&toucher.ring), false);
	check_pass(ctx, "%zu samples arrived through a ring that holds %zu", toucher.touched,
		   toucher.capacity);
}

static CHECK_ENDING void overwrite_and_expect_newest(struct toucher *toucher, size_t count)
{
	struct ring_copy copy;

	toucher_touch(toucher, count);
	toucher->ctx->reply->ring = ring_picture(&toucher->ring, ring_head(&toucher->ring), true);
	copy = records_snapshot(&toucher->ring, TOUCH_RECORD_SIZE);
	toucher_expect_pages(toucher, &copy, 0, count - toucher->capacity, toucher->capacity);
	check_pass(
		toucher->ctx, "the newest %zu of %zu samples remain, with the head at offset %zu",
		toucher->capacity, count, (size_t)ring_head(&toucher->ring) % toucher->ring.size);
}

static void run_wrap_overwrite(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), true);

	overwrite_and_expect_newest(&toucher, toucher.capacity * 5 / 2);
}

static void run_wrap_near_zero(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), true);

	overwrite_and_expect_newest(&toucher, toucher.capacity + 1);
}

static void run_backward(struct check_ctx *ctx)
{
	union perf_attr attr = toucher_attr();
	struct ring_copy copy = { 0 };
	struct toucher toucher;
	size_t cursor = 0;
	uint64_t head;

	attr.fields.write_backward = 1;
	toucher = toucher_start(ctx, attr, true);
	toucher_touch(&toucher, toucher.capacity * 5 / 2);
	head = ring_head(&toucher.ring);
	if (-head != toucher.touched * TOUCH_RECORD_SIZE)
		check_fail(ctx, "data_head is %" PRId64 " after %zu bytes written backward",
			   (int64_t)head, toucher.touched * TOUCH_RECORD_SIZE);
	ring_read(&toucher.ring, head, toucher.ring.size, &copy);
	for (size_t age = 1; age <= toucher.capacity; age++)
		toucher_expect_page(&toucher, &copy, &cursor, toucher.touched - age);
	check_pass(ctx, "the newest %zu of %zu samples follow the head, newest first",
		   toucher.capacity, toucher.touched);
}

const struct check ring_record_checks[] = {
	{ CHECK("ring.order", NEED_PERF_EVENTS, run_order,
		"Every event gives one record, in order") },
	{ CHECK("ring.content", NEED_PERF_EVENTS, run_content,
		"A sample names the code, thread and time of its event") },
	{ CHECK("ring.head", NEED_PERF_EVENTS, run_head,
		"The data head counts every byte and never wraps") },
	{ CHECK("ring.straddle", NEED_PERF_EVENTS, run_straddle,
		"A record that crosses the end of the ring stays whole") },
	{ CHECK("ring.wrap.consumer", NEED_PERF_EVENTS, run_wrap_consumer,
		"A ring that is drained loses nothing over many laps"),
	  .draws_ring = true },
	{ CHECK("ring.wrap.overwrite", NEED_PERF_EVENTS, run_wrap_overwrite,
		"An overwritten ring holds all the newest records that fit"),
	  .draws_ring = true },
	{ CHECK("ring.wrap.near-zero", NEED_PERF_EVENTS, run_wrap_near_zero,
		"A ring that has only just wrapped is still full of records"),
	  .draws_ring = true },
	{ CHECK("ring.backward", NEED_PERF_EVENTS, run_backward,
		"With write_backward, the head counts down and meets the newest record") },
	{ 0 },
};
