/*
 * A known sequence of records on any Linux: a software event samples every page fault, with its
 * address, while fresh pages are touched in order. Any trouble ends the check.
 */
#ifndef SUITES_TOUCHER_H
#define SUITES_TOUCHER_H

#include "suites/check.h"
#include "suites/records.h"

/* A header and these four words. No power of two is a multiple of it, so records straddle. */
#define TOUCH_RECORD_SIZE ((size_t)40)
enum {
	TOUCH_IP,
	TOUCH_PID_TID,
	TOUCH_TIME,
	TOUCH_ADDRESS
};

struct toucher {
	struct check_ctx *ctx;
	int fd;
	struct perf_mapping mapping;
	struct ring ring; /* one page */
	size_t capacity;  /* in whole records */
	const uint8_t *pages;
	size_t touched;
};

union perf_attr toucher_attr(void);
/* Returns an event's descriptor. */
int toucher_open(struct check_ctx *ctx, const union perf_attr *attr);
struct toucher toucher_start(struct check_ctx *ctx, union perf_attr attr, bool overwrite);

/* Touches the next @count pages: up to eight times the ring's capacity in all. */
void toucher_touch(struct toucher *toucher, size_t count);
/* Whether @ip is in the code that touches. */
bool toucher_owns_ip(uint64_t ip);
struct ring_copy toucher_consume(struct toucher *toucher);

/* Each of these fails the check unless the next record is as said. */
struct record toucher_expect_page(struct toucher *toucher, const struct ring_copy *copy,
				  size_t *cursor, size_t page);
void toucher_expect_lost(struct toucher *toucher, const struct ring_copy *copy, size_t *cursor,
			 size_t lost);
/* From @cursor on, @copy holds the faults on @count pages from @first on, and nothing else. */
void toucher_expect_pages(struct toucher *toucher, const struct ring_copy *copy, size_t cursor,
			  size_t first, size_t count);

#endif
