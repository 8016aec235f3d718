// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "aux_output.h"

#include "fault.h"

#include <linux/kprobes.h>
#include <linux/slab.h>

/* Whole BTS records, and enough PT to hold a branch. */
#define FAULTY_BYTES 48

struct aux_pages {
	bool overwrite;
	unsigned long size;
	void *page[];
};

void *aux_pages_setup(struct perf_event *event, void **pages, int count, bool overwrite)
{
	struct aux_pages *ring = kzalloc(struct_size(ring, page, count), GFP_KERNEL);

	if (!ring)
		return NULL;
	ring->overwrite = overwrite;
	ring->size = (unsigned long)count << PAGE_SHIFT;
	memcpy(ring->page, pages, count * sizeof(*pages));
	return ring;
}

void aux_pages_free(void *pages)
{
	kfree(pages);
}

static unsigned long write_offset(const struct aux_output *output)
{
	return (output->handle.head + output->written) & (output->pages->size - 1);
}

size_t aux_left_in_lap(const struct aux_output *output)
{
	return output->pages->size - write_offset(output);
}

static long (*copy_aux)(struct perf_output_handle *aux, struct perf_output_handle *sample,
			unsigned long from, unsigned long to);

/* perf_output_copy_aux() is not exported. A kprobe tells its address. */
int aux_output_init(void)
{
	struct kprobe probe = { .symbol_name = "perf_output_copy_aux",
				.flags = KPROBE_FLAG_DISABLED };
	int err = register_kprobe(&probe);

	if (!err) {
		copy_aux = (void *)probe.addr;
		unregister_kprobe(&probe);
	}
	return err;
}

long aux_sample(struct aux_output *output, struct perf_output_handle *sample, unsigned long size)
{
	unsigned long end = write_offset(output) + output->pages->size;

	if (fault_is(FAULT_STALE_SAMPLE))
		end -= FAULTY_BYTES;
	return copy_aux(&output->handle, sample, end - size, end);
}

bool aux_begin(struct aux_output *output)
{
	output->written = 0;
	output->pages = perf_aux_output_begin(&output->handle, output->event);
	if (output->pages && output->pages->overwrite && fault_is(FAULT_SNAPSHOT_RESTARTS))
		output->handle.head = 0;
	if (output->pages && output->total && fault_is(FAULT_AUX_GAP))
		perf_aux_output_skip(&output->handle, 8);
	return output->pages;
}

void aux_end(struct aux_output *output)
{
	if (!output->pages)
		return;
	if (fault_is(FAULT_ALWAYS_TRUNCATED))
		perf_aux_output_flag(&output->handle, PERF_AUX_FLAG_TRUNCATED);
	if (fault_is(FAULT_FULL_LOOKS_EMPTY))
		output->written = 0;
	/* As in pt_event_stop() and bts_event_stop(): the head is an offset, the size is all. */
	if (output->pages->overwrite) {
		if (fault_is(FAULT_STALE_HEAD) && output->written > FAULTY_BYTES)
			output->written -= FAULTY_BYTES;
		output->handle.head = write_offset(output);
		output->written = output->pages->size;
	}
	perf_aux_output_end(&output->handle, output->written);
	output->pages = NULL;
}

static u8 *byte_at(struct aux_output *output, unsigned long offset)
{
	return output->pages->page[offset >> PAGE_SHIFT] + offset_in_page(offset);
}

static void write_byte(struct aux_output *output, u8 byte)
{
	unsigned long offset = write_offset(output);
	bool just_wrapped = ++output->total > FAULTY_BYTES && offset < FAULTY_BYTES;

	if (just_wrapped && fault_is(FAULT_LOST_AT_WRAP))
		byte = 0;
	if (just_wrapped && fault_is(FAULT_REPEATED_AT_WRAP))
		byte = *byte_at(output, output->pages->size / 24 * 24 - FAULTY_BYTES + offset);
	if (offset < 48 * PAGE_SIZE || !fault_is(FAULT_HIGH_PAGES_LOST))
		*byte_at(output, offset) = byte;
	output->written++;
}

static bool is_full(const struct aux_output *output)
{
	/* Under this fault the head never moves, so it cannot tell. */
	if (fault_is(FAULT_FULL_LOOKS_EMPTY))
		return output->total >= output->pages->size;
	return !output->pages->overwrite && output->written == output->handle.size;
}

static void fill_up(struct aux_output *output)
{
	if (!fault_is(FAULT_NO_TRUNCATED))
		perf_aux_output_flag(&output->handle, PERF_AUX_FLAG_TRUNCATED);
	aux_end(output);
	if (fault_is(FAULT_NOT_DISABLED))
		output->event->pending_disable = 0;
	output->has_filled_up = true;
}

void aux_write(struct aux_output *output, const void *bytes, size_t size)
{
	if (!output->pages || fault_is(FAULT_NO_DATA) ||
	    (fault_is(FAULT_OTHER_THREAD_SILENT) && !thread_group_leader(current)) ||
	    (fault_is(FAULT_CPU_1_SILENT) && smp_processor_id() == 1) ||
	    (fault_is(FAULT_DEAD_AFTER_TRUNCATED) && output->has_filled_up))
		return;
	/* As a CPU does, it stops in the middle of a packet. */
	for (size_t i = 0; i < size; i++) {
		if (is_full(output)) {
			fill_up(output);
			return;
		}
		write_byte(output, ((const u8 *)bytes)[i]);
	}
}

void aux_check_watermark(struct aux_output *output)
{
	if (output->pages && !output->pages->overwrite && output->written &&
	    output->handle.head + output->written >= output->handle.wakeup) {
		aux_end(output);
		aux_begin(output);
	}
}
