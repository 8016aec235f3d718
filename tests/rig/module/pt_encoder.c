// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pt_encoder.h"

#include "fault.h"
#include "noise.h"
#include "profile.h"
#include "tracer_pmu.h"

#include <asm/msr.h>

#define MODE_64_BIT 1
#define MODE_32_BIT 2

static void put_tsc(struct pt_encoder *encoder)
{
	static unsigned int count;
	u64 now = rdtsc();

	if (fault_is(FAULT_TIME_BACKWARDS) && ++count % 4 == 0)
		now -= now / 8;
	if (fault_is(FAULT_TIME_AHEAD))
		now += BIT_ULL(40);
	if (encoder->settings.timestamps || fault_is(FAULT_UNASKED_TSC))
		pt_put_with_payload(&encoder->writer, 0x19, 1, now, 7);
}

static void put_exec_mode(struct pt_encoder *encoder)
{
	pt_put(&encoder->writer, 0x99 | encoder->exec_mode << 8, 2);
}

/* @ip is where the thread is, or is about to be. */
static void put_psb_plus(struct pt_encoder *encoder, unsigned long ip)
{
	struct pt_writer *writer = &encoder->writer;
	bool bdm70 = !encoder->on && ip && noise_has(NOISE_BDM70);

	pt_put_psb(writer);
	encoder->return_count = 0;
	encoder->psb_due = encoder->settings.psb_period;
	if (noise_has(NOISE_EARLY_PSB))
		encoder->psb_due = noise_below(4) ? encoder->psb_due + noise_below(512)
						  : 1 + noise_below(encoder->psb_due);
	if (encoder->on || bdm70) {
		encoder->exec_mode = encoder->exec_mode ?: MODE_64_BIT;
		pt_put(writer, 0x2099, 2); /* MODE.TSX */
		put_exec_mode(encoder);
		pt_put_ip(writer, FUP, ip);
	}
	if (!encoder->on)
		encoder->exec_mode = writer->last_ip = 0;
	if (encoder->settings.kernel || noise_has(NOISE_STATUS_PACKETS))
		pt_put_with_payload(writer, 0x4302, 2, 0x3fd43400, 6); /* PIP */
	put_tsc(encoder);
	if (encoder->settings.timestamps && writer->mtc)
		pt_put(writer, 0x7302, 7); /* TMA */
	pt_put_cbr(writer);
	pt_put(writer, 0x2302, 2); /* PSBEND */
}

static void put_enable(struct pt_encoder *encoder, unsigned long ip, u8 exec_mode)
{
	put_tsc(encoder);
	if (encoder->exec_mode != exec_mode) {
		encoder->exec_mode = exec_mode;
		put_exec_mode(encoder);
	}
	pt_put_ip(&encoder->writer, TIP_PGE, ip);
	encoder->on = true;
}

static bool is_active(const struct pt_encoder *encoder)
{
	return !encoder->paused && !encoder->stopped;
}

void pt_encode_start(struct pt_encoder *encoder)
{
	encoder->on = encoder->stopped = false;
	encoder->writer.last_ip = encoder->return_count = 0;
	pt_discard(&encoder->writer);
	if (fault_is(FAULT_VMX_ON))
		perf_aux_output_flag(&encoder->writer.output->handle, PERF_AUX_FLAG_PARTIAL);
	if (encoder->paused)
		return;
	/* Without a byte counter to carry over, Broadwell begins each time with a PSB. */
	if (!encoder->psb_due || !profile->psb_cyc)
		put_psb_plus(encoder, 0);
	encoder->in_kernel = encoder->settings.kernel && encoder->settings.branches;
	if (encoder->in_kernel)
		put_enable(encoder, KERNEL_ENTRY, MODE_64_BIT);
}

void pt_encode_stop(struct pt_encoder *encoder)
{
	if (!encoder->on)
		return;
	pt_put_ip(&encoder->writer, FUP, KERNEL_ENTRY);
	pt_put(&encoder->writer, TIP_PGD, 1);
	encoder->on = false;
}

static bool is_in_ranges(const struct pt_encoder *encoder, unsigned long ip, bool stops,
			 bool if_none)
{
	for (unsigned int i = 0; i < encoder->settings.range_count; i++) {
		const struct pt_range *range = &encoder->settings.ranges[i];

		if (range->stops != stops || fault_is(FAULT_IGNORED_FILTER))
			continue;
		if (ip - range->start < range->size)
			return true;
		if_none = false;
	}
	return if_none;
}

static bool passes_filters(const struct pt_encoder *encoder, unsigned long ip)
{
	return is_in_ranges(encoder, ip, false, true);
}

static void put_overflow(struct pt_encoder *encoder, unsigned long ip)
{
	pt_discard(&encoder->writer);
	encoder->writer.last_ip = encoder->return_count = 0;
	pt_put(&encoder->writer, 0xf302, 2);
	pt_put_ip(&encoder->writer, FUP, ip);
}

void pt_encode_resume(struct pt_encoder *encoder, struct pt_regs *regs)
{
	bool is_traced = encoder->settings.branches && passes_filters(encoder, regs->ip);

	if (!is_active(encoder))
		return;
	if (encoder->in_kernel) {
		pt_put_ip(&encoder->writer, TIP, regs->ip);
		encoder->in_kernel = false;
	}
	if (encoder->writer.since_psb >= encoder->psb_due ||
	    (!encoder->on && noise_one_in(NOISE_BDM70, 200)))
		put_psb_plus(encoder, is_traced ? regs->ip : 0);
	if (encoder->on && (fault_strikes(FAULT_OVERFLOW) || noise_one_in(NOISE_OVERFLOW, 1500000)))
		put_overflow(encoder, regs->ip);
	if (noise_one_in(NOISE_STATUS_PACKETS, 500))
		pt_put_cbr(&encoder->writer);
	if (!encoder->on && is_traced)
		put_enable(encoder, regs->ip, user_64bit_mode(regs) ? MODE_64_BIT : MODE_32_BIT);
}

static void put_return(struct pt_encoder *encoder, unsigned long target)
{
	bool matches = encoder->returns[encoder->return_top % PT_CALL_STACK_DEPTH] == target;

	if (encoder->settings.compress_returns && encoder->return_count && matches) {
		encoder->return_top--;
		encoder->return_count--;
		pt_put_tnt(&encoder->writer, true);
	} else {
		encoder->return_count = 0;
		pt_put_ip(&encoder->writer, TIP, target);
	}
}

static void note_call(struct pt_encoder *encoder, const struct instruction *done)
{
	/* A direct call to the next instruction only fetches its address, and never returns. */
	if (done->kind == INSTRUCTION_CALL && done->return_address == done->to)
		return;
	encoder->returns[++encoder->return_top % PT_CALL_STACK_DEPTH] = done->return_address;
	if (encoder->return_count < PT_CALL_STACK_DEPTH || fault_is(FAULT_ENDLESS_CALL_STACK))
		encoder->return_count++;
}

static void put_ptwrite(struct pt_encoder *encoder, const struct instruction *done)
{
	bool with_ip = encoder->settings.ptwrite_ip;

	if (!encoder->settings.ptwrite && !fault_is(FAULT_UNASKED_PTW))
		return;
	pt_put_with_payload(&encoder->writer,
			    0x1202 | (done->operand_size == 8) << 13 | with_ip << 15, 2,
			    done->operand ^ (u64)fault_strikes(FAULT_WRONG_PTW_PAYLOAD)
						    << (8 * done->operand_size - 1),
			    done->operand_size);
	if (with_ip)
		pt_put_ip(&encoder->writer, FUP,
			  fault_is(FAULT_WRONG_PTW_IP) ? done->to : done->from);
}

static void put_instruction(struct pt_encoder *encoder, const struct instruction *done)
{
	if (done->kind == INSTRUCTION_CALL || done->kind == INSTRUCTION_INDIRECT_CALL)
		note_call(encoder, done);
	if (done->kind == INSTRUCTION_CONDITIONAL && encoder->settings.tnt)
		pt_put_tnt(&encoder->writer, done->taken);
	else if (done->kind == INSTRUCTION_INDIRECT_JUMP || done->kind == INSTRUCTION_INDIRECT_CALL)
		pt_put_deferrable_tip(&encoder->writer, done->to);
	else if (done->kind == INSTRUCTION_RETURN)
		put_return(encoder, done->to);
	else if (done->kind == INSTRUCTION_PTWRITE)
		put_ptwrite(encoder, done);
}

void pt_encode_instruction(struct pt_encoder *encoder, const struct instruction *done)
{
	if (!encoder->on)
		return;
	encoder->stopped = is_in_ranges(encoder, done->to, true, false);
	if (!encoder->stopped && passes_filters(encoder, done->to)) {
		put_instruction(encoder, done);
		return;
	}
	pt_put_ip(&encoder->writer, TIP_PGD, done->to);
	encoder->on = false;
	encoder->return_count = 0;
	if (encoder->stopped)
		pt_put(&encoder->writer, 0x8302, 2);
}

void pt_encode_leave(struct pt_encoder *encoder, unsigned long ip, bool interrupted)
{
	struct pt_writer *writer = &encoder->writer;

	if (!encoder->on || encoder->in_kernel)
		return;
	if (interrupted && encoder->settings.events)
		pt_put(writer, 0x0e011302, 4); /* CFE: a page fault */
	if (interrupted)
		pt_put_ip(writer, FUP, ip);
	encoder->on = encoder->in_kernel = encoder->settings.kernel;
	if (encoder->in_kernel)
		pt_put_ip(writer, TIP, KERNEL_ENTRY);
	else if (fault_is(FAULT_KERNEL_IP_IN_PGD))
		pt_put_ip(writer, TIP_PGD, KERNEL_ENTRY);
	else if (interrupted || !fault_strikes(FAULT_NO_PGD_AT_SYSCALL))
		pt_put(writer, TIP_PGD, 1);
}

void pt_encode_idle(struct pt_encoder *encoder, bool sleeps)
{
	if (!encoder->settings.power)
		return;
	if (!sleeps) {
		pt_put_with_payload(&encoder->writer, 0xa202, 2, 0x0100, 5); /* PWRX */
	} else if (!fault_is(FAULT_NO_SLEEP_PACKET)) {
		pt_put(&encoder->writer, 0x2202, 4); /* PWRE */
		pt_put(&encoder->writer, 0x6202, 2); /* EXSTOP */
	}
}

/* A basic block of 8-byte items: the address, the counters that overflowed, and the time. */
void pt_encode_pebs(struct pt_encoder *encoder, unsigned long ip)
{
	const u64 items[] = { fault_is(FAULT_WRONG_PEBS_IP) ? ip >> 4 : ip, 1, rdtsc() };

	pt_put(&encoder->writer, 0x046302, 3);
	for (unsigned int id = 0; id < ARRAY_SIZE(items); id++)
		pt_put_with_payload(&encoder->writer, id << 3 | 4, 1, items[id], 8);
	pt_put(&encoder->writer, 0x3302, 2);
}
