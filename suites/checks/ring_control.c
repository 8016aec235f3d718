/* ring.*, second half: loss, pausing, wakeups and the rules of mapping. */
#include "suites/table.h"
#include "suites/toucher.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define DROPPED 17
#define WAKEUP_RECORDS 25
#define WAKEUP_PATIENCE_MS 2000

/* The kernel reports a loss only before the next record that fits. */
static void expect_loss_report(struct toucher *toucher)
{
	struct ring_copy copy;
	size_t cursor = 0;

	toucher_touch(toucher, 1);
	copy = toucher_consume(toucher);
	toucher_expect_lost(toucher, &copy, &cursor, DROPPED);
	toucher_expect_pages(toucher, &copy, cursor, toucher->touched - 1, 1);
}

static void run_lost(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	struct ring_copy copy;

	toucher_touch(&toucher, toucher.capacity + DROPPED);
	copy = toucher_consume(&toucher);
	toucher_expect_pages(&toucher, &copy, 0, 0, toucher.capacity);
	expect_loss_report(&toucher);
	check_pass(ctx, "the oldest %zu samples were kept and %d reported lost", toucher.capacity,
		   DROPPED);
}

static void set_paused(struct toucher *toucher, unsigned long paused)
{
	if (!ioctl(toucher->fd, PERF_EVENT_IOC_PAUSE_OUTPUT, paused))
		return;
	if (errno == ENOTTY)
		check_skip(toucher->ctx, "the kernel has no PERF_EVENT_IOC_PAUSE_OUTPUT");
	check_broken(toucher->ctx, -errno, "pausing the ring");
}

static void run_pause(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	struct ring_copy copy;

	toucher_touch(&toucher, 3);
	set_paused(&toucher, 1);
	toucher_touch(&toucher, DROPPED);
	copy = toucher_consume(&toucher);
	toucher_expect_pages(&toucher, &copy, 0, 0, 3);
	set_paused(&toucher, 0);
	expect_loss_report(&toucher);
	check_pass(ctx, "%d samples during the pause were dropped and reported", DROPPED);
}

/* epoll reports only what its wait queue entry was woken for, so no second thread has to sleep. */
static CHECK_ENDING void expect_wakeup(struct check_ctx *ctx, union perf_attr attr)
{
	struct toucher toucher = toucher_start(ctx, attr, false);
	struct pollfd readiness = { .fd = toucher.fd, .events = POLLIN };
	struct epoll_event event = { .events = EPOLLIN };
	int waiter = epoll_create1(0), woken;

	if (waiter < 0 || epoll_ctl(waiter, EPOLL_CTL_ADD, toucher.fd, &event))
		check_broken(ctx, -errno, "setting up epoll");
	toucher_touch(&toucher, WAKEUP_RECORDS - 1);
	if (poll(&readiness, 1, 0) > 0)
		check_fail(ctx, "the ring is readable before record %d", WAKEUP_RECORDS);
	toucher_touch(&toucher, 1);
	woken = epoll_wait(waiter, &event, 1, WAKEUP_PATIENCE_MS);
	if (woken < 0)
		check_broken(ctx, -errno, "waiting for the wakeup");
	if (!woken || !(event.events & EPOLLIN))
		check_fail(ctx, "record %d did not wake the reader", WAKEUP_RECORDS);
	check_pass(ctx, "the reader was woken by record %d and not before", WAKEUP_RECORDS);
}

static void run_poll_watermark(struct check_ctx *ctx)
{
	union perf_attr attr = toucher_attr();

	attr.fields.watermark = 1;
	attr.fields.wakeup_watermark = WAKEUP_RECORDS * TOUCH_RECORD_SIZE - TOUCH_RECORD_SIZE / 2;
	expect_wakeup(ctx, attr);
}

static void run_poll_events(struct check_ctx *ctx)
{
	union perf_attr attr = toucher_attr();

	attr.fields.wakeup_events = WAKEUP_RECORDS;
	expect_wakeup(ctx, attr);
}

static void run_mmap_layout(struct check_ctx *ctx)
{
	struct toucher toucher = toucher_start(ctx, toucher_attr(), false);
	const struct perf_event_mmap_page *header = toucher.mapping.header;

	if (header->data_offset != page_size() || header->data_size != toucher.ring.size)
		check_fail(ctx, "the header puts %llu bytes at offset %llu, not %zu at %zu",
			   header->data_size, header->data_offset, toucher.ring.size, page_size());
	if (header->data_head || header->data_tail)
		check_fail(ctx, "a new ring has head %llu and tail %llu", header->data_head,
			   header->data_tail);
	check_pass(ctx, "%zu bytes of data follow one header page", toucher.ring.size);
}

static void expect_einval(struct check_ctx *ctx, int fd, size_t pages, int flags,
			  size_t page_offset, const char *what)
{
	if (mmap(NULL, pages * page_size(), PROT_READ | PROT_WRITE, flags, fd,
		 (off_t)(page_offset * page_size())) != MAP_FAILED)
		check_fail(ctx, "the kernel maps %s", what);
	if (errno != EINVAL)
		check_fail(ctx, "mapping %s gives \"%s\", not EINVAL", what, strerror(errno));
}

static void run_mmap_rules(struct check_ctx *ctx)
{
	union perf_attr attr = toucher_attr();
	int unmapped = toucher_open(ctx, &attr);
	int mapped = toucher_start(ctx, attr, false).fd;

	expect_einval(ctx, unmapped, 1 + 3, MAP_SHARED, 0, "a ring of 3 pages");
	expect_einval(ctx, unmapped, 1 + 1, MAP_PRIVATE, 0, "a private ring");
	expect_einval(ctx, unmapped, 1, MAP_SHARED, 2, "an AUX area before the header");
	expect_einval(ctx, mapped, 1 + 2, MAP_SHARED, 0, "the same ring with another size");
	attr.fields.inherit = 1;
	expect_einval(ctx, toucher_open(ctx, &attr), 1 + 1, MAP_SHARED, 0,
		      "the ring of an inherited per-thread event");
	check_pass(ctx, "five illegal mappings each gave EINVAL");
}

const struct check ring_control_checks[] = {
	{ CHECK("ring.lost", NEED_PERF_EVENTS, run_lost,
		"A full ring keeps its oldest records and counts the rest as LOST") },
	{ CHECK("ring.pause", NEED_PERF_EVENTS, run_pause,
		"A paused ring takes no records, and reports them when it resumes") },
	{ CHECK("ring.poll.watermark", NEED_PERF_EVENTS, run_poll_watermark,
		"A waiting reader wakes when the byte watermark is passed") },
	{ CHECK("ring.poll.events", NEED_PERF_EVENTS, run_poll_events,
		"A waiting reader wakes after the number of events that it asked for") },
	{ CHECK("ring.mmap.layout", NEED_PERF_EVENTS, run_mmap_layout,
		"The header page describes the ring that was mapped") },
	{ CHECK("ring.mmap.rules", NEED_PERF_EVENTS, run_mmap_rules,
		"Mappings that break the rules are refused") },
	{ 0 },
};
