#include "probes/probe.h"
#include "tests/support/unit.h"

#include <cpuid.h>
#include <errno.h>

TEST(probing_visits_every_allowed_cpu_and_restores_the_affinity)
{
	struct source source = source_live();
	struct ranges before, after;
	struct arena arena = { 0 };
	struct facts facts;

	assert_int_equal(affinity_get(&before), 0);
	facts_init(&facts, &arena);
	probe_machine(&source, &facts);
	assert_int_equal(affinity_get(&after), 0);
	assert_memory_equal(&before, &after, sizeof(before));
	assert_string_equal(fact_text_or(&facts, FACT_CPUID_CPUS, ""),
			    ranges_format(&arena, &before));
	facts_release(&facts);
	arena_release(&arena);
}

TEST(cpuid_runs_on_the_cpu_that_is_asked)
{
	struct source source = source_live();
	struct ranges allowed;

	assert_int_equal(affinity_get(&allowed), 0);
	for (unsigned int cpu = 0; cpu < RANGES_LIMIT; cpu++) {
		struct cpuid_leaf asked = { .leaf = 1 }, there;

		if (!ranges_has(&allowed, cpu))
			continue;
		assert_int_equal(source.cpuid(&source, cpu, &asked, 1), 0);
		assert_int_equal(affinity_pin(cpu), 0);
		__cpuid(1, there.eax, there.ebx, there.ecx, there.edx);
		assert_int_equal(affinity_set(&allowed), 0);
		assert_int_equal(asked.ebx >> 24, there.ebx >> 24); /* the APIC id */
	}
}

TEST(an_endless_file_is_refused)
{
	struct source source = source_live();
	struct arena arena = { 0 };
	const char *bytes;
	size_t size;

	assert_int_equal(source.read(&source, &arena, "/dev/zero", &bytes, &size), -EFBIG);
	arena_release(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(probing_visits_every_allowed_cpu_and_restores_the_affinity),
		cmocka_unit_test(cpuid_runs_on_the_cpu_that_is_asked),
		cmocka_unit_test(an_endless_file_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
