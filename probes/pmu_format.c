#include "probes/pmu_format.h"

#include "base/ranges.h"

#include <errno.h>
#include <string.h>

int pmu_field_parse(const char *text, struct pmu_field *field)
{
	static const char *const prefixes[PERF_CONFIG_WORDS] = { "config:", "config1:", "config2:",
								 "config3:" };

	for (unsigned int word = 0; word < PERF_CONFIG_WORDS; word++) {
		size_t length = strlen(prefixes[word]);
		struct ranges bits;

		if (strncmp(text, prefixes[word], length) != 0)
			continue;
		if (ranges_parse(text + length, 64, &bits) || !bits.words[0])
			break;
		*field = (struct pmu_field){ word, bits.words[0] };
		return 0;
	}
	return -EINVAL;
}

int pmu_field_set(const struct pmu_field *field, uint64_t value, union perf_attr *attr)
{
	uint64_t bits = 0, *config;

	for (unsigned int bit = 0; bit < 64; bit++)
		if (field->mask & BIT(bit)) {
			bits |= (value & 1) << bit;
			value >>= 1;
		}
	if (value)
		return -ERANGE;
	config = perf_attr_config(attr, field->word);
	*config = (*config & ~field->mask) | bits;
	return 0;
}
