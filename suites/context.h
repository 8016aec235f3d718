/* For a failure's report: the part of a trace around the trouble, a packet or record to a line. */
#ifndef SUITES_CONTEXT_H
#define SUITES_CONTEXT_H

#include "decode/branch.h"
#include "suites/check.h"
#include "suites/ring.h"

/* Each marks what holds @offset with ">". */
void context_from_pt(struct check_ctx *ctx, const struct ring_copy *trace, size_t offset);
void context_from_branches(struct check_ctx *ctx, const struct branch_list *decoded, size_t offset);

#endif
