// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Emulated intel_pt and intel_bts PMUs, and GDB's branch event, for a throw-away test guest.
 * They report a thread's real branches through the kernel's real perf core.
 */
#include "tracer_pmu.h"

#include <linux/dmi.h>
#include <linux/module.h>

/* There is no exit function and no unwinding: the guest is thrown away. */
static int __init soft_trace_init(void)
{
	if (!dmi_match(DMI_SYS_VENDOR, "QEMU")) {
		pr_err("soft_trace: only for QEMU test guests\n");
		return -ENODEV;
	}
	if (stepper_init() || aux_output_init() || pt_pmu_register() || bts_pmu_register() ||
	    core_pmus_register())
		panic("soft_trace: set-up failed");
	return 0;
}
module_init(soft_trace_init);

MODULE_DESCRIPTION("Software Intel PT and BTS for test guests");
MODULE_LICENSE("Dual MIT/GPL");
