/* Intel PT packets to the branches of known user-space code. */
#ifndef DECODE_PT_FLOW_H
#define DECODE_PT_FLOW_H

#include "decode/branch.h"

/*
 * Appends every branch from the first PSB on, taken or not. Interrupts and system calls are
 * followed but not listed. Returns 0, or sets @error and returns -EOVERFLOW if the CPU says that
 * it dropped packets, or -EBADMSG if the trace is not one that @code can have made.
 */
int pt_flow_decode(const uint8_t *bytes, size_t size, const struct code_map *code,
		   struct branch_list *branches, struct decode_error *error);

#endif
