#include "suites/toucher.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MAX_LAPS 8
/* Generous for touch_pages(), even without optimisation. */
#define TOUCH_CODE_SIZE 512

/* While the event is on, nothing else may fault: no sanitizer's shadow memory, no new code. */
static __attribute__((noinline, no_sanitize("address", "undefined"))) void
touch_pages(int fd, const volatile uint8_t *page, size_t count, size_t stride)
{
	syscall(SYS_ioctl, fd, PERF_EVENT_IOC_ENABLE, 0);
	for (; count; count--, page += stride)
		(void)*page;
	syscall(SYS_ioctl, fd, PERF_EVENT_IOC_DISABLE, 0);
}

/* Called through this, the function is never cloned, so its address tells where it runs. */
static void (*const volatile touch)(int, const volatile uint8_t *, size_t, size_t) = touch_pages;

bool toucher_owns_ip(uint64_t ip)
{
	return ip - (uintptr_t)touch < TOUCH_CODE_SIZE;
}

union perf_attr toucher_attr(void)
{
	union perf_attr attr = perf_attr_user(PERF_TYPE_SOFTWARE);

	attr.fields.config = PERF_COUNT_SW_PAGE_FAULTS;
	attr.fields.sample_period = 1;
	attr.fields.sample_type =
		PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	attr.fields.use_clockid = 1;
	attr.fields.clockid = CLOCK_MONOTONIC;
	return attr;
}

int toucher_open(struct check_ctx *ctx, const union perf_attr *attr)
{
	int fd = perf_open(attr, PERF_THIS_THREAD);

	if (fd == -EINVAL && attr->fields.write_backward)
		check_skip(ctx, "the kernel has no write_backward");
	if (fd < 0)
		check_broken(ctx, fd, "opening a page-fault event");
	return fd;
}

struct toucher toucher_start(struct check_ctx *ctx, union perf_attr attr, bool overwrite)
{
	struct toucher toucher = { .ctx = ctx, .fd = toucher_open(ctx, &attr) };
	struct perf_layout layout = { .data_pages = 1, .overwrite = overwrite };
	int err = perf_map(toucher.fd, &layout, &toucher.mapping);
	size_t area_size;
	uint8_t *area;

	if (err == -EPERM)
		check_skip(ctx, "no locked memory is left for a ring");
	if (err)
		check_broken(ctx, err, "mapping the ring");
	toucher.ring = ring_data(&toucher.mapping);
	toucher.capacity = toucher.ring.size / TOUCH_RECORD_SIZE;

	/* Reading maps the shared zero page, so this costs no memory. */
	area_size = (1 + MAX_LAPS * toucher.capacity) * page_size();
	area = mmap(NULL, area_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (area == MAP_FAILED)
		check_broken(ctx, -errno, "mapping pages to touch");
	madvise(area, area_size, MADV_NOHUGEPAGE);
	touch(-1, area, 1, page_size()); /* pages in the code, unobserved */
	toucher.pages = area + page_size();
	return toucher;
}

static uint64_t page_address(const struct toucher *toucher, size_t page)
{
	return (uintptr_t)toucher->pages + page * page_size();
}

void toucher_touch(struct toucher *toucher, size_t count)
{
	uint64_t faults;

	touch(toucher->fd, toucher->pages + toucher->touched * page_size(), count, page_size());
	toucher->touched += count;
	if (read(toucher->fd, &faults, sizeof(faults)) != sizeof(faults))
		check_broken(toucher->ctx, -errno, "reading the event's count");
	if (faults < toucher->touched)
		check_fail(toucher->ctx, "the event counted %" PRIu64 " faults on %zu fresh pages",
			   faults, toucher->touched);
	if (faults > toucher->touched) {
		/* Reclaim, compaction and NUMA balancing can take any page away at any time. */
		check_allow_retry(toucher->ctx);
		check_skip(toucher->ctx, "other page faults disturbed the known sequence");
	}
}

struct ring_copy toucher_consume(struct toucher *toucher)
{
	struct ring_copy copy = { 0 };

	if (ring_consume(&toucher->ring, &copy))
		check_fail(toucher->ctx,
			   "data_head %" PRIu64 " is not within a lap of data_tail %llu",
			   ring_head(&toucher->ring), *toucher->ring.tail);
	return copy;
}

static struct record expect_record(struct toucher *toucher, const struct ring_copy *copy,
				   size_t *cursor, uint32_t type, const char *what)
{
	struct record record;
	int err = record_next(copy, cursor, &record);

	if (err)
		check_fail(toucher->ctx, "expected %s, but %s", what,
			   err == -ENODATA ? "the records end" : "the next record is malformed");
	if (record.header.type != type)
		check_fail(toucher->ctx, "expected %s, but found a record of type %u", what,
			   record.header.type);
	return record;
}

struct record toucher_expect_page(struct toucher *toucher, const struct ring_copy *copy,
				  size_t *cursor, size_t page)
{
	struct record record;
	char what[64];

	snprintf(what, sizeof(what), "the fault on page %zu", page);
	record = expect_record(toucher, copy, cursor, PERF_RECORD_SAMPLE, what);
	if (record.header.size != TOUCH_RECORD_SIZE)
		check_fail(toucher->ctx, "the record of %s has %u bytes, not %zu", what,
			   record.header.size, TOUCH_RECORD_SIZE);
	if (record.words[TOUCH_ADDRESS] != page_address(toucher, page))
		check_fail(toucher->ctx, "expected %s at %#" PRIx64 ", but found one at %#" PRIx64,
			   what, page_address(toucher, page), record.words[TOUCH_ADDRESS]);
	return record;
}

void toucher_expect_lost(struct toucher *toucher, const struct ring_copy *copy, size_t *cursor,
			 size_t lost)
{
	struct record record = expect_record(toucher, copy, cursor, PERF_RECORD_LOST, "LOST");
	uint64_t id;

	if (ioctl(toucher->fd, PERF_EVENT_IOC_ID, &id))
		check_broken(toucher->ctx, -errno, "asking for the event's id");
	if (record.words[0] != id || record.words[1] != lost)
		check_fail(toucher->ctx,
			   "event %" PRIu64 " lost %zu records, but LOST says that event %" PRIu64
			   " lost %" PRIu64,
			   id, lost, record.words[0], record.words[1]);
}

void toucher_expect_pages(struct toucher *toucher, const struct ring_copy *copy, size_t cursor,
			  size_t first, size_t count)
{
	for (size_t page = first; page < first + count; page++)
		toucher_expect_page(toucher, copy, &cursor, page);
	if (cursor != copy->size)
		check_fail(toucher->ctx, "%zu bytes follow the last expected record",
			   copy->size - cursor);
}
