// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "aux_output.h"

#include "fault.h"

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

bool aux_begin(struct aux_output *output)
{
	output->written = 0;
	output->pages = perf_aux_output_begin(&output->handle, output->event);
	return output->pages;
}

void aux_end(struct aux_output *output)
{
	if (!output->pages)
		return;
	if (fault_is(FAULT_TRUNCATED))
		perf_aux_output_flag(&output->handle, PERF_AUX_FLAG_TRUNCATED);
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

static void write_byte(struct aux_output *output, u8 byte)
{
	unsigned long offset = write_offset(output);

	output->total++;
	if (fault_is(FAULT_LOST_AT_WRAP) && offset < FAULTY_BYTES && output->total > FAULTY_BYTES)
		byte = 0;
	((u8 *)output->pages->page[offset >> PAGE_SHIFT])[offset_in_page(offset)] = byte;
	output->written++;
}

void aux_write(struct aux_output *output, const void *bytes, size_t size)
{
	if (!output->pages || fault_is(FAULT_NO_DATA))
		return;
	if (!output->pages->overwrite && output->written + size > output->handle.size) {
		perf_aux_output_flag(&output->handle, PERF_AUX_FLAG_TRUNCATED);
		aux_end(output);
		return;
	}
	for (size_t i = 0; i < size; i++)
		write_byte(output, ((const u8 *)bytes)[i]);
}

void aux_check_watermark(struct aux_output *output)
{
	if (output->pages && !output->pages->overwrite && output->written &&
	    output->handle.head + output->written >= output->handle.wakeup) {
		aux_end(output);
		aux_begin(output);
	}
}
