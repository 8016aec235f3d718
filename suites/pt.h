/* What the pt.* checks share: settings by their names in sysfs, and a trace as packets. */
#ifndef SUITES_PT_H
#define SUITES_PT_H

#include "decode/pt_packet.h"
#include "suites/judge.h"

/* Skips the check if the kernel has no such file in format/. */
void pt_set(struct recording *recording, const char *field, uint64_t value);
/* A file in caps/; 0 if there is none. */
uint64_t pt_capability(const struct check_ctx *ctx, const char *name);

/* Plans a recording whose workload makes the most trace from the fewest instructions. */
struct recording pt_plan_dense(struct check_ctx *ctx);

/* Every packet but PAD from the first PSB on. */
struct packets {
	struct recording *recording;
	struct ring_copy trace;
	struct pt_item *items;
	size_t count;
	size_t of_kind[PT_KIND_COUNT];
};

/* Fails the check on bytes that are no packet, and retries it after an overflow. */
struct packets pt_packets(struct recording *recording);

/* Fails the check and shows the packets around @culprit. */
void pt_fail_at(const struct packets *packets, const struct pt_item *culprit,
		const char *what) CHECK_ENDING;
/* Fails the check at the first packet of a kind in @kinds, a mask of BIT(kind). */
void pt_expect_none(const struct packets *packets, uint64_t kinds, const char *what);

#define PT_TNT_KINDS (BIT(PT_TNT_8) | BIT(PT_TNT_64))

#endif
