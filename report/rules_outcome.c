/* What the recordings showed, and notes that stand beside a verdict without changing it. */
#include "report/rule.h"

#include <string.h>

static bool has_result(const struct subject *subject, enum check_status status,
		       enum symptom symptom)
{
	for (size_t i = 0; i < subject->results->count; i++) {
		const struct check_result *result = &subject->results->items[i];

		if (result->facility == subject->facility && result->status == status &&
		    result->symptom == symptom)
			return true;
	}
	return false;
}

static bool suspended(const struct subject *subject)
{
	return has_result(subject, CHECK_FAIL, SYMPTOM_SUSPENDED);
}

static bool erratum(const struct subject *subject)
{
	return has_result(subject, CHECK_KNOWN, SYMPTOM_WRONG_TRACE);
}

static bool not_recorded(const struct subject *subject)
{
	return has_result(subject, CHECK_FAIL, SYMPTOM_NOT_RECORDED);
}

static bool failed(const struct subject *subject)
{
	return results_count_for(subject->results, subject->facility, CHECK_FAIL);
}

static bool unfinished(const struct subject *subject)
{
	return has_result(subject, CHECK_BROKEN, SYMPTOM_NONE);
}

#define REPORT_IT                                                                                  \
	"Do not trust traces from this machine. Update the microcode and the kernel; if it still " \
	"fails, send the files from this command to the kernel's vendor."
#define WRITE_REPORTS "hwtrace-check --output-dir hwtrace-report"

const struct rule outcome_rules[] = {
	{
		.id = "bts.erratum-aaj122",
		.applies = erratum,
		.facilities = FOR_BOTH_BTS,
		.cause = CAUSE_CPU,
		.status = VERDICT_BROKEN,
		.summary = "This CPU sometimes stores the wrong source address in a BTS record "
			   "(erratum AAJ122). GDB refuses BTS on it for that reason.",
		.remedy = "Use a Haswell or later CPU.",
		.source = "GDB gdb/nat/linux-btrace.c, intel_supports_bts()",
		.evidence = { FACT_CPU_FAMILY, FACT_CPU_MODEL },
	},
	{
		.id = "pt.suspended-by-vmx",
		.applies = suspended,
		.facilities = FOR(PT),
		.cause = CAUSE_CONFLICT,
		.summary = "This CPU cannot trace while VMX is on, so PT opens but stays empty.",
		.remedy =
			"Stop all virtual machines and unload kvm_intel. From Linux 6.12, loading "
			"it is enough to turn VMX on, unless kvm.enable_virt_at_load=0 is set.",
		.command = "sudo modprobe -r kvm_intel",
		.risk = "KVM guests cannot run until the module is loaded again.",
		.source = "Linux arch/x86/events/intel/pt.c, intel_pt_handle_vmx()",
		.evidence = { FACT_KERNEL_KVM_INTEL },
	},
	{
		.id = "trace.missing",
		.applies = not_recorded,
		.facilities = FOR_INTEL,
		.cause = CAUSE_UNKNOWN,
		.status = VERDICT_BROKEN,
		.summary = "The event opens, but trace data from {facility} does not arrive.",
		.remedy = REPORT_IT,
		.command = WRITE_REPORTS,
		.source = "the failed checks",
		.evidence = { FACT_KERNEL_RELEASE, FACT_CPU_MICROCODE, FACT_VIRT_HYPERVISOR },
	},
	{
		.id = "trace.wrong",
		.applies = failed,
		.facilities = FOR_INTEL,
		.cause = CAUSE_UNKNOWN,
		.status = VERDICT_BROKEN,
		.summary = "The trace from {facility} is not that of the branches that ran.",
		.remedy = REPORT_IT,
		.command = WRITE_REPORTS,
		.source = "the failed checks",
		.evidence = { FACT_KERNEL_RELEASE, FACT_CPU_MICROCODE, FACT_VIRT_HYPERVISOR },
	},
	{
		.id = "trace.unfinished",
		.applies = unfinished,
		.facilities = FOR_INTEL,
		.cause = CAUSE_UNKNOWN,
		.status = VERDICT_UNKNOWN,
		.summary = "Checks of {facility} could not be set up, crashed or hung.",
		.remedy = "Look at the end of the kernel log, and run again while nothing else "
			  "traces.",
		.command = "sudo dmesg | tail -n 50",
		.source = "the broken checks",
	},
	{ 0 },
};

static bool works_against_cpuid(const struct subject *subject)
{
	return cpu_hides(subject) && (kernel_offers(subject) || was_recorded(subject));
}

static bool flags_dropped(const struct subject *subject)
{
	const char *dropped = fact_text_or(subject->facts, FACT_FLAGS_DROPPED, "");

	return strstr(dropped, subject->facility == FACILITY_PT ? "intel_pt" : "dt");
}

static bool hybrid_pt_differs(const struct subject *subject)
{
	return kernel_offers(subject) && fact_true(subject->facts, FACT_CPUID_PT_DIFFERS);
}

static bool hybrid_bts(const struct subject *subject)
{
	return kernel_offers(subject) && fact_true(subject->facts, FACT_CPUID_HYBRID);
}

const struct rule note_rules[] = {
	{
		.id = "cpu.pmu-without-cpuid",
		.applies = works_against_cpuid,
		.facilities = FOR_INTEL,
		.cause = CAUSE_NONE,
		.summary =
			"The kernel offers {facility} although the CPU's flags say otherwise. The "
			"PMU may be emulated, or CPUID filtered.",
		.remedy = "Go by the checks, but do not take them as proof of the physical CPU.",
		.source = "Linux arch/x86/events/intel/pt.c, pt_init(); bts.c, bts_init()",
		.evidence = { FACT_CPUID_PT, FACT_FLAG_BTS, FACT_PERF_PMUS },
	},
	{
		.id = "cpu.flags-dropped",
		.applies = flags_dropped,
		.facilities = FOR_INTEL,
		.cause = CAUSE_NONE,
		.summary = "CPUID has flags that the kernel leaves out of /proc/cpuinfo: "
			   "{cpuinfo.flags_dropped}.",
		.remedy = "Look for clearcpuid= on the kernel's command line.",
		.command = "cat /proc/cmdline",
		.source = "Linux arch/x86/kernel/cpu/common.c, cpu_parse_early_param()",
		.evidence = { FACT_FLAGS_DROPPED },
	},
	{
		.id = "pt.hybrid-differs",
		.applies = hybrid_pt_differs,
		.facilities = FOR(PT),
		.cause = CAUSE_NONE,
		.summary =
			"The kinds of core differ in their PT capabilities, but sysfs shows only "
			"those of one CPU.",
		.remedy = "Compare the cpuid.kind facts before you rely on an optional PT feature.",
		.source = "Linux arch/x86/events/intel/pt.c, pt_pmu_hw_init()",
		.evidence = { FACT_CPUID_HYBRID, FACT_CPUID_PT_DIFFERS },
	},
	{
		.id = "bts.hybrid-gaps",
		.applies = hybrid_bts,
		.facilities = FOR(BTS),
		.cause = CAUSE_NONE,
		.summary = "GDB's BTS event belongs to the P-cores. It silently records nothing "
			   "while the thread runs on an E-core.",
		.remedy = "Keep the traced program on the P-cores.",
		.command = "taskset -c \"$(cat /sys/bus/event_source/devices/cpu_core/cpus)\" gdb "
			   "PROGRAM",
		.source = "Linux kernel/events/core.c, perf_init_event()",
		.evidence = { FACT_CPUID_HYBRID, FACT_CORE_PMUS },
	},
	{ 0 },
};
