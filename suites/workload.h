/* Small routines whose every branch is known in advance from the bytes that drive them. */
#ifndef SUITES_WORKLOAD_H
#define SUITES_WORKLOAD_H

#include "decode/branch.h"

/* workload_ptwrite writes each byte times this: the low half first, then all of it. */
#define PTWRITE_SPREAD 0x0123456789abcdef

#ifndef __ASSEMBLER__

struct workload;

extern const struct workload workload_ladder;	/* conditional branches */
extern const struct workload workload_dispatch; /* indirect jumps and calls */
extern const struct workload workload_nest;	/* direct calls and returns */
extern const struct workload workload_mixed;	/* all three */

extern const struct workload workload_deep;    /* over 64 nested calls */
extern const struct workload workload_syscall; /* a system call, then the ladder */
extern const struct workload workload_signal;  /* a signal, whose handler climbs the ladder */
extern const struct workload workload_touch;   /* one page fault, in the first step */
extern const struct workload workload_ptwrite; /* faults on a CPU without PTWRITE */

/* Places in the workloads that checks ask about. */
extern const char step_ladder[], ptwrite_4_bytes[], ptwrite_8_bytes[];
extern const struct branch_site site_ladder_return, site_syscall_enter, site_disable;

/* The code of all workloads. */
struct code_map workload_code(void);

/* Fills @pattern with the next bytes of the sequence that *@seed stands for. */
void workload_pattern(uint64_t *seed, uint8_t *pattern, size_t count);

/*
 * Enables the event @fd, takes one step for each of @count (not 0) bytes, and disables it.
 * Returns 0 or an ioctl's -errno.
 */
int workload_run(const struct workload *workload, int fd, const uint8_t *pattern, size_t count);

/* Appends the branches that workload_run() executes while the event is on. */
void workload_predict(const struct workload *workload, const uint8_t *pattern, size_t count,
		      struct branch_list *branches);

#endif
#endif
