// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pt_encoder.h"

#include "fault.h"

#include <asm/msr.h>

enum ip_packet {
	TIP_PGD = 0x01,
	TIP = 0x0d,
	TIP_PGE = 0x11,
	FUP = 0x1d
};

#define SHORT_TNT_BITS 6
#define MODE_64_BIT 1
#define MODE_32_BIT 2

static void put(struct pt_encoder *encoder, const void *bytes, size_t size)
{
	if (!fault_is(FAULT_VMX_ON))
		aux_write(encoder->output, bytes, size);
	encoder->since_psb += size;
	if (!encoder->output->pages)
		encoder->synchronised = false;
}

/* A packet of up to eight bytes, the first in the lowest bits. */
static void put_packet(struct pt_encoder *encoder, u64 bytes, size_t size)
{
	put(encoder, &bytes, size);
}

static void flush_tnt(struct pt_encoder *encoder)
{
	if (encoder->tnt_count)
		put_packet(encoder, (BIT(encoder->tnt_count) | encoder->tnt_bits) << 1, 1);
	encoder->tnt_bits = encoder->tnt_count = 0;
}

static void put_tnt(struct pt_encoder *encoder, bool taken)
{
	encoder->tnt_bits = encoder->tnt_bits << 1 | taken;
	if (++encoder->tnt_count == SHORT_TNT_BITS)
		flush_tnt(encoder);
}

static void put_ip(struct pt_encoder *encoder, enum ip_packet packet, unsigned long ip)
{
	unsigned long changed = encoder->last_ip ? ip ^ encoder->last_ip : ULONG_MAX;
	unsigned int words = changed >> 32 ? 3 : changed >> 16 ? 2 : 1;

	flush_tnt(encoder);
	put_packet(encoder, packet | words << 5 | ip << 8, 1 + 2 * words);
	encoder->last_ip = ip;
}

static void put_tsc(struct pt_encoder *encoder)
{
	if (encoder->timestamps)
		put_packet(encoder, 0x19 | rdtsc() << 8, 8);
}

static void put_exec_mode(struct pt_encoder *encoder)
{
	put_packet(encoder, 0x99 | encoder->exec_mode << 8, 2);
}

static void put_psb_plus(struct pt_encoder *encoder, unsigned long ip)
{
	static const u64 psb[] = { 0x8202820282028202, 0x8202820282028202 };

	flush_tnt(encoder);
	encoder->since_psb = encoder->last_ip = encoder->return_count = 0;
	encoder->synchronised = true;
	put(encoder, psb, sizeof(psb));
	put_tsc(encoder);
	put_packet(encoder, 0x0302 | 30 << 16, 4); /* CBR */
	if (encoder->on) {
		put_exec_mode(encoder);
		put_ip(encoder, FUP, ip);
	} else {
		encoder->exec_mode = 0;
	}
	put_packet(encoder, 0x2302, 2); /* PSBEND */
}

void pt_encode_start(struct pt_encoder *encoder)
{
	encoder->on = false;
	encoder->last_ip = encoder->return_count = 0;
	if (fault_is(FAULT_VMX_ON))
		perf_aux_output_flag(&encoder->output->handle, PERF_AUX_FLAG_PARTIAL);
	if (!encoder->synchronised)
		put_psb_plus(encoder, 0);
}

void pt_encode_resume(struct pt_encoder *encoder, struct pt_regs *regs)
{
	u8 exec_mode = user_64bit_mode(regs) ? MODE_64_BIT : MODE_32_BIT;

	if (encoder->since_psb >= encoder->psb_period)
		put_psb_plus(encoder, regs->ip);
	if (encoder->on && fault_strikes(FAULT_OVERFLOW)) {
		encoder->tnt_bits = encoder->tnt_count = 0;
		encoder->last_ip = encoder->return_count = 0;
		put_packet(encoder, 0xf302, 2);
		put_ip(encoder, FUP, regs->ip);
	}
	if (encoder->on || !encoder->branches)
		return;
	put_tsc(encoder);
	if (encoder->exec_mode != exec_mode) {
		encoder->exec_mode = exec_mode;
		put_exec_mode(encoder);
	}
	put_ip(encoder, TIP_PGE, regs->ip);
	encoder->on = true;
}

static void put_return(struct pt_encoder *encoder, unsigned long target)
{
	if (encoder->compress_returns && encoder->return_count &&
	    encoder->returns[encoder->return_top % PT_CALL_STACK_DEPTH] == target) {
		encoder->return_top--;
		encoder->return_count--;
		put_tnt(encoder, true);
	} else {
		encoder->return_count = 0;
		put_ip(encoder, TIP, target);
	}
}

void pt_encode_instruction(struct pt_encoder *encoder, const struct instruction *done)
{
	if (!encoder->on)
		return;
	/* A direct call to the next instruction only fetches its address, and never returns. */
	if (done->kind == INSTRUCTION_INDIRECT_CALL ||
	    (done->kind == INSTRUCTION_CALL && done->return_address != done->to)) {
		encoder->returns[++encoder->return_top % PT_CALL_STACK_DEPTH] =
			done->return_address;
		if (encoder->return_count < PT_CALL_STACK_DEPTH)
			encoder->return_count++;
	}
	if (done->kind == INSTRUCTION_CONDITIONAL)
		put_tnt(encoder, done->taken);
	else if (done->kind == INSTRUCTION_INDIRECT_JUMP || done->kind == INSTRUCTION_INDIRECT_CALL)
		put_ip(encoder, TIP, done->to);
	else if (done->kind == INSTRUCTION_RETURN)
		put_return(encoder, done->to);
}

void pt_encode_leave(struct pt_encoder *encoder, unsigned long ip, bool interrupted)
{
	if (!encoder->on)
		return;
	if (interrupted)
		put_ip(encoder, FUP, ip);
	flush_tnt(encoder);
	put_packet(encoder, TIP_PGD, 1);
	encoder->on = false;
}
