// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "noise.h"

#include <linux/moduleparam.h>
#include <linux/prandom.h>

static struct rnd_state generator;
static u32 chosen;

bool noise_has(enum noise noise)
{
	return chosen & BIT(noise);
}

unsigned int noise_below(unsigned int limit)
{
	return prandom_u32_state(&generator) % limit;
}

bool noise_one_in(enum noise noise, unsigned int chances)
{
	return noise_has(noise) && !noise_below(chances);
}

static int set_seed(const char *text, const struct kernel_param *parameter)
{
	u64 seed;
	int err = kstrtou64(text, 10, &seed);

	if (err)
		return err;
	prandom_seed_state(&generator, seed * 0x9e3779b97f4a7c15);
	for (int i = 0; i < 16; i++)
		prandom_u32_state(&generator);
	/* Three in four of the freedoms. */
	chosen = prandom_u32_state(&generator);
	chosen = seed ? chosen | prandom_u32_state(&generator) : 0;
	return 0;
}

static const struct kernel_param_ops noise_ops = { .set = set_seed };
module_param_cb(noise, &noise_ops, NULL, 0200);
