/* The oracle: libipt follows a PT trace through the workloads' machine code, not their table. */
#ifndef TESTS_LIBIPT_FLOW_H
#define TESTS_LIBIPT_FLOW_H

#include "decode/branch.h"

/* Appends the near branches from the first PSB on. Returns NULL, or libipt's complaint. */
const char *libipt_flow_decode(uint8_t *bytes, size_t size, struct branch_list *branches);

#endif
