/* Encodes a run of a workload as PT, using the freedoms that the architecture gives a CPU. */
#ifndef TESTS_NOISY_PT_H
#define TESTS_NOISY_PT_H

#include "decode/branch.h"

/* Returns how many of @size bytes it has used. Which freedoms it takes depends on @seed. */
size_t noisy_pt_encode(const struct branch_list *branches, unsigned int seed, uint8_t *bytes,
		       size_t size);

#endif
