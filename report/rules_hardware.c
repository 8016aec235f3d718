/* Why the kernel offers no event: the CPU, the hypervisor, or the kernel itself. */
#include "report/rule.h"

#include <errno.h>
#include <fnmatch.h>

static bool arch_matches(const struct facts *facts, const char *pattern)
{
	return !fnmatch(pattern, fact_text_or(facts, FACT_CPU_ARCH, ""), 0);
}

static bool is_x86(const struct facts *facts)
{
	return arch_matches(facts, "x86_64") || arch_matches(facts, "i?86");
}

static bool is_intel(const struct facts *facts)
{
	return fact_is(facts, FACT_CPU_VENDOR, "GenuineIntel");
}

static bool is_other_vendor(const struct facts *facts)
{
	return is_x86(facts) && fact_known(facts, FACT_CPU_VENDOR) && !is_intel(facts);
}

static bool is_bare_metal(const struct facts *facts)
{
	return fact_false(facts, FACT_VIRT_GUEST);
}

static bool not_x86(const struct subject *subject)
{
	return fact_known(subject->facts, FACT_CPU_ARCH) && !is_x86(subject->facts);
}

static bool not_arm(const struct subject *subject)
{
	const struct facts *facts = subject->facts;

	return fact_known(facts, FACT_CPU_ARCH) && !arch_matches(facts, "aarch64*") &&
	       !arch_matches(facts, "arm*");
}

static bool not_intel(const struct subject *subject)
{
	return is_other_vendor(subject->facts) && !kernel_offers(subject) &&
	       !(subject->facility == FACILITY_PT && fact_true(subject->facts, FACT_CPUID_PT));
}

/* Either BTS route shows that the CPU has it. */
static bool intel_without_it(const struct subject *subject)
{
	struct subject any_route = *subject;

	if (any_route.facility == FACILITY_BTS_AUX)
		any_route.facility = FACILITY_BTS;
	return is_intel(subject->facts) && cpu_hides(subject) && !kernel_offers(&any_route);
}

static bool model_lacks_it(const struct subject *subject)
{
	return intel_without_it(subject) && is_bare_metal(subject->facts);
}

static bool hypervisor_hides_it(const struct subject *subject)
{
	return intel_without_it(subject) && fact_true(subject->facts, FACT_VIRT_GUEST);
}

static bool pt_without_topa(const struct subject *subject)
{
	return fact_true(subject->facts, FACT_CPUID_PT) &&
	       fact_false(subject->facts, FACT_CPUID_PT_TOPA) && !kernel_offers(subject);
}

static bool pt_without_driver(const struct subject *subject)
{
	return fact_true(subject->facts, FACT_CPUID_PT) && !pt_without_topa(subject) &&
	       fact_false(subject->facts, FACT_PT_PMU);
}

static bool intel_with_bts(const struct subject *subject)
{
	return is_intel(subject->facts) && !intel_without_it(subject) &&
	       (fact_true(subject->facts, FACT_FLAG_BTS) ||
		fact_true(subject->facts, FACT_BTS_OPEN));
}

static bool pti_hides_intel_bts(const struct subject *subject)
{
	return intel_with_bts(subject) && fact_true(subject->facts, FACT_KERNEL_PTI) &&
	       fact_false(subject->facts, FACT_BTS_AUX_PMU);
}

static bool bts_without_driver(const struct subject *subject)
{
	int error = fact_failure(subject->facts, FACT_BTS_OPEN);

	if (!intel_with_bts(subject))
		return false;
	if (subject->facility == FACILITY_BTS)
		return error == ENOENT || error == EOPNOTSUPP;
	return fact_false(subject->facts, FACT_BTS_AUX_PMU) && !pti_hides_intel_bts(subject);
}

static bool lacks_branch_stack(const struct facts *facts)
{
	return is_x86(facts) && fact_false(facts, FACT_CORE_BRANCH_DEPTH);
}

/* AMD's first branch stack that Linux drives is Zen 3's, in family 0x19. */
static bool predates_branch_stack(const struct facts *facts)
{
	return is_other_vendor(facts) && fact_known(facts, FACT_CPU_FAMILY) &&
	       !fact_at_least(facts, FACT_CPU_FAMILY, 0x19);
}

static bool branch_stack_hidden(const struct subject *subject)
{
	return lacks_branch_stack(subject->facts) && !predates_branch_stack(subject->facts) &&
	       fact_true(subject->facts, FACT_VIRT_GUEST);
}

static bool branch_stack_without_driver(const struct subject *subject)
{
	const struct facts *facts = subject->facts;

	return lacks_branch_stack(facts) && is_bare_metal(facts) &&
	       (is_intel(facts) || fact_true(facts, FACT_FLAG_BRS) ||
		fact_true(facts, FACT_FLAG_AMD_LBR_V2));
}

static bool no_branch_stack(const struct subject *subject)
{
	const struct facts *facts = subject->facts;

	return lacks_branch_stack(facts) && !branch_stack_without_driver(subject) &&
	       (predates_branch_stack(facts) ||
		(is_bare_metal(facts) && fact_false(facts, FACT_FLAG_BRS)));
}

static bool no_perf_events(const struct subject *subject)
{
	return fact_failure(subject->facts, FACT_PERF_SYSCALL) == ENOSYS &&
	       (!fact_true(subject->facts, FACT_PROCESS_SECCOMP) ||
		subject->facts->fixed[FACT_PERF_PARANOID].state == FACT_ABSENT);
}

#define RECORD_FULL "Here, gdb's \"record full\" gives reverse debugging without hardware, slowly."

const struct rule hardware_rules[] = {
	{
		.id = "cpu.not-x86",
		.applies = not_x86,
		.facilities = FOR_INTEL,
		.cause = CAUSE_CPU,
		.is_expected = true,
		.summary = "Only Intel's x86 CPUs have {facility}; this machine is {cpu.arch}.",
		.remedy = "There is nothing to change on this machine.",
		.source = "Linux arch/x86/events/intel/",
		.evidence = { FACT_CPU_ARCH },
	},
	{
		.id = "cpu.not-intel",
		.applies = not_intel,
		.facilities = FOR_INTEL,
		.cause = CAUSE_CPU,
		.summary = "Only Intel CPUs have {facility}; this one is {cpu.vendor}. Neither a "
			   "setting nor bare metal will change that.",
		.remedy =
			"Use a machine with an Intel CPU, Broadwell or later for PT. " RECORD_FULL,
		.source = "Linux arch/x86/events/intel/pt.c, pt_init(); ds.c, intel_ds_init()",
		.evidence = { FACT_CPU_VENDOR, FACT_CPUID_PT, FACT_FLAG_BTS },
	},
	{
		.id = "cpu.not-arm",
		.applies = not_arm,
		.facilities = FOR_ARM,
		.cause = CAUSE_CPU,
		.is_expected = true,
		.summary = "Only Arm CPUs have {facility}; this machine is {cpu.arch}.",
		.remedy = "There is nothing to change on this machine.",
		.source = "Linux drivers/hwtracing/coresight/; drivers/perf/arm_spe_pmu.c",
		.evidence = { FACT_CPU_ARCH },
	},
	{
		.id = "pt.not-in-this-cpu",
		.applies = model_lacks_it,
		.facilities = FOR(PT),
		.cause = CAUSE_CPU,
		.summary = "This CPU does not have Intel PT, and no hypervisor is seen that could "
			   "hide it. No setting will change that.",
		.remedy = "Use a Broadwell, Goldmont or later Intel CPU, or BTS if it works here.",
		.source = "Linux arch/x86/events/intel/pt.c, pt_init()",
		.evidence = { FACT_CPU_BRAND, FACT_CPUID_PT, FACT_FLAG_PT, FACT_VIRT_GUEST },
	},
	{
		.id = "pt.no-topa",
		.applies = pt_without_topa,
		.facilities = FOR(PT),
		.cause = CAUSE_CPU,
		.summary = "This CPU's PT has no ToPA output, which Linux needs.",
		.remedy = "Use another machine, or BTS if it works here.",
		.source = "Linux arch/x86/events/intel/pt.c, pt_init()",
		.evidence = { FACT_CPUID_PT, FACT_CPUID_PT_TOPA },
	},
	{
		.id = "bts.not-in-this-cpu",
		.applies = model_lacks_it,
		.facilities = FOR_BOTH_BTS,
		.cause = CAUSE_CPU,
		.summary = "This CPU does not offer BTS with 64-bit records, and no hypervisor is "
			   "seen that could hide it. No setting will change that.",
		.remedy = "Use Intel PT if it works here, or another machine.",
		.source = "Linux arch/x86/kernel/cpu/intel.c, init_intel()",
		.evidence = { FACT_CPUID_DTS, FACT_CPUID_DTES64, FACT_FLAG_BTS, FACT_VIRT_GUEST },
	},
	{
		.id = "branch-stack.not-in-this-cpu",
		.applies = no_branch_stack,
		.facilities = FOR(BRANCH_STACK),
		.cause = CAUSE_CPU,
		.summary = "This CPU has no branch stack that Linux drives.",
		.remedy = "Use an Intel CPU, or an AMD one with the brs or amd_lbr_v2 flag.",
		.source = "Linux arch/x86/events/amd/brs.c and lbr.c",
		.evidence = { FACT_CPU_VENDOR, FACT_CPU_FAMILY, FACT_FLAG_BRS,
			      FACT_FLAG_AMD_LBR_V2 },
	},
	{
		.id = "hypervisor.hides-tracing",
		.applies = hypervisor_hides_it,
		.facilities = FOR_INTEL,
		.cause = CAUSE_HYPERVISOR,
		.summary = "The hypervisor ({virt.hypervisor}) does not pass {facility} to this "
			   "system. No setting inside it will change that.",
		.remedy = "Trace on Linux running directly on the hardware: the host, or a "
			  "bare-metal instance. PT needs Broadwell or later there. " RECORD_FULL,
		.source = "Linux arch/x86/kvm/vmx/vmx.c",
		.evidence = { FACT_VIRT_HYPERVISOR, FACT_CPUID_PT, FACT_FLAG_BTS },
	},
	{
		.id = "branch-stack.hidden-by-hypervisor",
		.applies = branch_stack_hidden,
		.facilities = FOR(BRANCH_STACK),
		.cause = CAUSE_HYPERVISOR,
		.summary = "The hypervisor ({virt.hypervisor}) shows this system no branch stack.",
		.remedy = "For perf record -b, try the host or a bare-metal instance.",
		.source = "Linux arch/x86/events/intel/core.c and amd/core.c, branches_show()",
		.evidence = { FACT_VIRT_HYPERVISOR, FACT_CORE_PMUS },
	},
	{
		.id = "kernel.no-perf-events",
		.applies = no_perf_events,
		.facilities = FOR_ALL,
		.cause = CAUSE_KERNEL,
		.summary = "This kernel has no perf_event_open, through which all tracing goes.",
		.remedy = "Boot a kernel built with CONFIG_PERF_EVENTS=y. Emulators and sandboxes "
			  "that stand in for the kernel often lack the call too.",
		.source = "Linux kernel/sys_ni.c",
		.evidence = { FACT_PERF_SYSCALL, FACT_PERF_PARANOID, FACT_KERNEL_RELEASE },
	},
	{
		.id = "pt.no-driver",
		.applies = pt_without_driver,
		.facilities = FOR(PT),
		.cause = CAUSE_KERNEL,
		.summary = "The CPU has Intel PT, but the kernel has not registered intel_pt.",
		.remedy =
			"If the kernel log says that PT is enabled at boot time, turn tracing off "
			"in the firmware. Otherwise remove any clearcpuid= option, and use Linux "
			"4.1 or later with CONFIG_CPU_SUP_INTEL=y.",
		.command = "sudo dmesg | grep -E 'PT is enabled|ToPA|Clearing CPUID'",
		.source = "Linux arch/x86/events/intel/pt.c, pt_init()",
		.evidence = { FACT_CPUID_PT, FACT_FLAG_PT, FACT_PT_PMU, FACT_KERNEL_RELEASE },
	},
	{
		.id = "bts.hidden-by-pti",
		.applies = pti_hides_intel_bts,
		.facilities = FOR(BTS_AUX),
		.cause = CAUSE_KERNEL,
		.summary = "Linux does not register intel_bts under page-table isolation. GDB's "
			   "route to BTS is not affected.",
		.remedy =
			"Use Intel PT or gdb's record btrace bts. On a test machine, you can boot "
			"with pti=off.",
		.risk = "pti=off removes the Meltdown mitigation: any process can then read kernel "
			"memory on an affected CPU.",
		.source = "Linux arch/x86/events/intel/bts.c, bts_init()",
		.evidence = { FACT_FLAG_BTS, FACT_KERNEL_PTI, FACT_BTS_AUX_PMU },
	},
	{
		.id = "bts.no-driver",
		.applies = bts_without_driver,
		.facilities = FOR_BOTH_BTS,
		.cause = CAUSE_KERNEL,
		.summary = "The CPU has BTS, but the kernel does not offer {facility}.",
		.remedy =
			"See what the PMU driver said at boot. \"software events only\" means that "
			"this kernel does not know the CPU, or finds its PMU unusable.",
		.command = "sudo dmesg | grep -A3 'Performance Events'",
		.source = "Linux arch/x86/events/intel/core.c, intel_pmu_bts_config()",
		.evidence = { FACT_FLAG_BTS, FACT_CORE_PMUS, FACT_BTS_OPEN, FACT_BTS_AUX_PMU },
	},
	{
		.id = "branch-stack.no-driver",
		.applies = branch_stack_without_driver,
		.facilities = FOR(BRANCH_STACK),
		.cause = CAUSE_KERNEL,
		.summary = "The CPU should have a branch stack, but the kernel shows none.",
		.remedy = "Use a kernel that knows this CPU. AMD's BRS also needs "
			  "CONFIG_PERF_EVENTS_AMD_BRS=y.",
		.source = "Linux arch/x86/events/intel/core.c and amd/core.c, branches_show()",
		.evidence = { FACT_CORE_PMUS, FACT_FLAG_ARCH_LBR, FACT_FLAG_BRS,
			      FACT_FLAG_AMD_LBR_V2, FACT_KERNEL_RELEASE },
	},
	{ 0 },
};
