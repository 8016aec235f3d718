#include "suites/table.h"

const struct check *check_at(size_t index)
{
	static const struct check *const suites[] = {
		probe_checks,
		ring_record_checks,
		ring_control_checks,
		trace_checks,
	};

	for (size_t i = 0; i < ARRAY_SIZE(suites); i++)
		for (const struct check *check = suites[i]; check->id; check++)
			if (!index--)
				return check;
	return NULL;
}
