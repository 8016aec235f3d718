/* Decodes a recording, and fails the check unless it holds the branches that ran. */
#ifndef SUITES_JUDGE_H
#define SUITES_JUDGE_H

#include "suites/recording.h"

/* Which branches a trace may lack. Zeroed, none. */
struct allowance {
	size_t oldest; /* so many, having been overwritten */
	bool newest;   /* any number, because the ring filled up */
};

/* Both return the number of branches, which are added to the check's count. */
size_t judge_trace(struct recording *recording, const struct ring_copy *trace,
		   struct allowance allowance);
/* Allows only for what an overwritten ring cannot still hold. */
size_t judge_branches(struct recording *recording);

/* judge_branches(), and then a pass. */
void judge_recording(struct recording *recording) CHECK_ENDING;

/* Ends a check whose trace the CPU has dropped packets from. */
void judge_overflow(struct check_ctx *ctx) CHECK_ENDING;

/* How many of the oldest branches may be missing if only the newest @bytes can be decoded. */
size_t branches_before_newest(const struct recording *recording, size_t bytes);

/* Nehalem to Ivy Bridge sometimes record a wrong source address. */
bool has_erratum_aaj122(const struct facts *facts);

#endif
