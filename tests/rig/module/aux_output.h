/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Writing into an AUX ring through the perf core, with the heads that Intel's drivers publish. */
#ifndef SOFT_TRACE_AUX_OUTPUT_H
#define SOFT_TRACE_AUX_OUTPUT_H

#include <linux/perf_event.h>

struct aux_output {
	struct perf_event *event;
	struct perf_output_handle handle;
	struct aux_pages *pages; /* NULL outside a transaction; then all writes are dropped */
	unsigned long written;	 /* in this transaction */
	unsigned long total;	 /* in all of them */
	bool has_filled_up;
};

/* The pmu's setup_aux and free_aux. */
void *aux_pages_setup(struct perf_event *event, void **pages, int count, bool overwrite);
void aux_pages_free(void *pages);

int aux_output_init(void);

bool aux_begin(struct aux_output *output);
void aux_end(struct aux_output *output);

/* A consumer's ring that has no room for all of it ends the transaction as TRUNCATED. */
void aux_write(struct aux_output *output, const void *bytes, size_t size);
/* Bytes from the write position to the end of the ring. */
size_t aux_left_in_lap(const struct aux_output *output);
/* Copies the newest @size bytes into a sample. Returns as snapshot_aux does. */
long aux_sample(struct aux_output *output, struct perf_output_handle *sample, unsigned long size);
/* Publishes the head if the watermark has been reached, as a driver's interrupt would. */
void aux_check_watermark(struct aux_output *output);

#endif
