/*
 * Linked around the unchanged product with --wrap, to show that its checks can fail. $FAULT names
 * a way for the kernel or the ring reader to misbehave.
 */
#include "suites/records.h"
#include "suites/toucher.h"
#include "suites/workload.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define WRAP(type, name, parameters)                            \
	type real_##name parameters __asm__("__real_" #name);   \
	type faulty_##name parameters __asm__("__wrap_" #name); \
	type faulty_##name parameters

static bool fault_is(const char *name)
{
	const char *chosen = getenv("FAULT");

	return chosen && !strcmp(chosen, name);
}

static bool touches_stray_page;

WRAP(int, perf_open, (const union perf_attr *attr, struct perf_place place))
{
	struct perf_event_attr *fields;
	union perf_attr changed = *attr;

	fields = &changed.fields;
	if (fields->type != PERF_TYPE_SOFTWARE)
		return real_perf_open(attr, place);
	touches_stray_page = fault_is("stray-page-fault");
	if (fault_is("crash") && fields->write_backward)
		raise(SIGKILL);
	if (fault_is("never-backward"))
		fields->write_backward = 0;
	if (fault_is("every-other-event"))
		fields->sample_period = 2;
	/* wakeup_watermark is the same field. */
	if (fault_is("early-wakeup"))
		fields->wakeup_events /= 2;
	if (fault_is("late-wakeup"))
		fields->wakeup_events *= 2;
	return real_perf_open(&changed, place);
}

WRAP(int, perf_map, (int fd, const struct perf_layout *layout, struct perf_mapping *mapping))
{
	int err = real_perf_map(fd, layout, mapping);

	if (!err && !layout->overwrite && fault_is("wrong-data-size"))
		mapping->header->data_size /= 2;
	return err;
}

WRAP(uint64_t, ring_head, (const struct ring *ring))
{
	return real_ring_head(ring) % (fault_is("wrapping-data-head") ? ring->size : UINT64_MAX);
}

static void add_one(struct ring_copy *copy, uint32_t record_type, size_t word)
{
	struct record record;

	for (size_t at = 0, next = 0; !record_next(copy, &next, &record); at = next)
		if (record.header.type == record_type)
			copy->bytes[at + sizeof(record.header) + word * sizeof(uint64_t)]++;
}

WRAP(int, ring_consume, (const struct ring *ring, struct ring_copy *copy))
{
	size_t to_end = copy->size + ring->size - *ring->tail % ring->size;
	int err = real_ring_consume(ring, copy);

	if (fault_is("reads-past-the-end") && copy->size > to_end)
		memset(copy->bytes + to_end, 0, copy->size - to_end);
	if (fault_is("wrong-pid"))
		add_one(copy, PERF_RECORD_SAMPLE, TOUCH_PID_TID);
	if (fault_is("wrong-lost-count"))
		add_one(copy, PERF_RECORD_LOST, 1);
	return err;
}

/* The first is GDB's old defect. The second reader only takes a small head for an empty ring. */
WRAP(struct ring_copy, ring_snapshot, (const struct ring *ring))
{
	size_t head = real_ring_head(ring) % ring->size;
	struct ring_copy copy = { 0 };

	if (!fault_is("reads-up-to-head") &&
	    !(fault_is("trusts-small-head") && head < ring->size / 8))
		return real_ring_snapshot(ring);
	ring_read(ring, 0, head, &copy);
	return copy;
}

WRAP(int, ioctl, (int fd, unsigned long request, void *argument))
{
	if (request == PERF_EVENT_IOC_PAUSE_OUTPUT && fault_is("never-pauses"))
		return 0;
	return real_ioctl(fd, request, argument);
}

WRAP(void *, mmap, (void *at, size_t size, int protection, int flags, int fd, off_t offset))
{
	void *area = real_mmap(at, size, protection, flags, fd, offset);

	if (area == MAP_FAILED && fault_is("maps-anything"))
		return real_mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return area;
}

WRAP(int, munmap, (void *at, size_t size))
{
	return fault_is("unmaps-nothing") ? 0 : real_munmap(at, size);
}

WRAP(int, setrlimit, (int resource, const struct rlimit *limit))
{
	return fault_is("no-lock-limit") ? 0 : real_setrlimit(resource, limit);
}

WRAP(int, workload_run,
     (const struct workload *workload, int fd, const uint8_t *pattern, size_t count))
{
	static int last_event = -1;

	last_event = fd >= 0 ? fd : last_event;
	return real_workload_run(workload, fault_is("never-disabled") ? last_event : fd, pattern,
				 count);
}

/* Runs while the page-fault event is on, so it must cause no fault but the intended one. */
long real_syscall(long number, ...) __asm__("__real_syscall");
long faulty_syscall(long number, long a, long b, long c, long d, long e) __asm__("__wrap_syscall");
__attribute__((no_sanitize("address", "undefined"))) long
faulty_syscall(long number, long a, long b, long c, long d, long e)
{
	long result = real_syscall(number, a, b, c, d, e);

	if (touches_stray_page && number == SYS_ioctl)
		(void)*(volatile char *)real_mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS,
						  -1, 0);
	return result;
}
