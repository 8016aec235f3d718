#include "tests/support/noisy_pt.h"

#include "suites/workload.h"
#include "tests/support/unit.h"

#include <intel-pt.h>
#include <stdlib.h>

#define MAX_DEFERRED 4

struct cpu {
	struct pt_encoder *encoder;
	unsigned int seed;
	unsigned int tnt_capacity;
	bool defers_tips, compresses_returns, has_bdm70;

	uint64_t last_ip, tnt_bits, deferred[MAX_DEFERRED];
	unsigned int tnt_count, deferred_count, open_calls;
};

static bool one_in(struct cpu *cpu, int chances)
{
	return rand_r(&cpu->seed) % chances == 0;
}

static void put_exactly(struct cpu *cpu, struct pt_packet packet)
{
	assert_true(pt_enc_next(cpu->encoder, &packet) > 0);
}

static void put(struct cpu *cpu, struct pt_packet packet)
{
	while (one_in(cpu, 4))
		put_exactly(cpu, (struct pt_packet){ .type = ppt_pad });
	if (one_in(cpu, 10))
		put_exactly(cpu, (struct pt_packet){ .type = ppt_mtc, .payload.mtc.ctc = 0x82 });
	if (one_in(cpu, 10))
		put_exactly(cpu, (struct pt_packet){ .type = ppt_cyc,
						     .payload.cyc.value = cpu->seed % 100000 });
	put_exactly(cpu, packet);
}

static void put_ip(struct cpu *cpu, enum pt_packet_type type, uint64_t ip)
{
	static const enum pt_ip_compression forms[] = { pt_ipc_update_16, pt_ipc_update_32,
							pt_ipc_update_48, pt_ipc_sext_48,
							pt_ipc_full };
	uint64_t changed = ip ^ cpu->last_ip;
	size_t form = changed >> 32 ? 2 : changed >> 16 ? 1 : 0;

	while (form < 4 && one_in(cpu, 2))
		form++;
	put(cpu, (struct pt_packet){ .type = type, .payload.ip = { forms[form], ip } });
	cpu->last_ip = ip;
}

static void flush(struct cpu *cpu)
{
	if (cpu->tnt_count)
		put(cpu, (struct pt_packet){
				 .type = cpu->tnt_count > 6 ? ppt_tnt_64 : ppt_tnt_8,
				 .payload.tnt = { (uint8_t)cpu->tnt_count, cpu->tnt_bits } });
	for (unsigned int i = 0; i < cpu->deferred_count; i++)
		put_ip(cpu, ppt_tip, cpu->deferred[i]);
	cpu->tnt_bits = cpu->tnt_count = cpu->deferred_count = 0;
}

static void put_tnt(struct cpu *cpu, bool taken)
{
	cpu->tnt_bits = cpu->tnt_bits << 1 | taken;
	if (++cpu->tnt_count == cpu->tnt_capacity)
		flush(cpu);
}

static void put_tip(struct cpu *cpu, uint64_t target, bool may_defer)
{
	cpu->deferred[cpu->deferred_count++] = target;
	if (!may_defer || !cpu->tnt_count || cpu->deferred_count == MAX_DEFERRED)
		flush(cpu);
}

static void put_64_bit_mode(struct cpu *cpu)
{
	put(cpu, (struct pt_packet){ .type = ppt_mode,
				     .payload.mode = { .leaf = pt_mol_exec, .bits.exec.csl = 1 } });
}

/* @ip is 0 while tracing is off. */
static void put_psb_plus(struct cpu *cpu, uint64_t ip)
{
	flush(cpu);
	put(cpu, (struct pt_packet){ .type = ppt_psb });
	cpu->last_ip = cpu->open_calls = 0;
	if (ip) {
		put(cpu, (struct pt_packet){ .type = ppt_mode, .payload.mode.leaf = pt_mol_tsx });
		put_64_bit_mode(cpu);
		put_ip(cpu, ppt_fup, ip);
	}
	put(cpu, (struct pt_packet){ .type = ppt_pip, .payload.pip.cr3 = 0x3fd434000 });
	put(cpu, (struct pt_packet){ .type = ppt_tsc, .payload.tsc.tsc = 0xbc4cbefc32 });
	put(cpu, (struct pt_packet){ .type = ppt_tma, .payload.tma = { 0x4cb9, 0x10 } });
	put(cpu, (struct pt_packet){ .type = ppt_cbr, .payload.cbr.ratio = 0x1d });
	put(cpu, (struct pt_packet){ .type = ppt_psbend });
}

static void enter_user_space(struct cpu *cpu, uint64_t ip, bool with_psb)
{
	if (with_psb) {
		put_psb_plus(cpu, cpu->has_bdm70 ? ip : 0);
		cpu->last_ip = 0; /* libipt does not compress against the stray FUP */
	}
	put_64_bit_mode(cpu);
	put_ip(cpu, ppt_tip_pge, ip);
}

static void enter_kernel(struct cpu *cpu, uint64_t interrupted_at)
{
	flush(cpu);
	if (interrupted_at)
		put_ip(cpu, ppt_fup, interrupted_at);
	put(cpu, (struct pt_packet){ .type = ppt_tip_pgd, .payload.ip.ipc = pt_ipc_suppressed });
}

static void disturb(struct cpu *cpu, uint64_t ip)
{
	if (one_in(cpu, 300))
		put_psb_plus(cpu, ip);
	while (one_in(cpu, 100)) {
		enter_kernel(cpu, ip);
		enter_user_space(cpu, ip, one_in(cpu, 4));
	}
}

static void put_branch(struct cpu *cpu, uint64_t kind, const struct branch *branch)
{
	if (kind == BRANCH_CALL || kind == BRANCH_INDIRECT_CALL)
		cpu->open_calls++;
	if (kind == BRANCH_CONDITIONAL) {
		put_tnt(cpu, branch->taken);
	} else if (kind == BRANCH_INDIRECT_JUMP || kind == BRANCH_INDIRECT_CALL) {
		put_tip(cpu, branch->to, cpu->defers_tips);
	} else if (kind == BRANCH_RETURN && cpu->compresses_returns && cpu->open_calls) {
		cpu->open_calls--;
		put_tnt(cpu, true);
	} else if (kind == BRANCH_RETURN) {
		put_tip(cpu, branch->to, false);
	}
}

size_t noisy_pt_encode(const struct branch_list *branches, unsigned int seed, uint8_t *bytes,
		       size_t size)
{
	struct code_map code = workload_code();
	struct cpu cpu = {
		.seed = seed,
		.tnt_capacity = seed & 1 ? 47 : 6,
		.defers_tips = seed & 2,
		.compresses_returns = seed & 4,
		.has_bdm70 = seed & 8,
	};
	struct pt_config config;
	uint64_t used;

	pt_config_init(&config);
	config.begin = bytes;
	config.end = bytes + size;
	cpu.encoder = pt_alloc_encoder(&config);
	assert_non_null(cpu.encoder);

	/* The first site is the system call that enables the event. */
	enter_user_space(&cpu, code.sites[0].next, true);
	for (const struct branch *at = branches->items; at < branches->items + branches->count;
	     at++) {
		disturb(&cpu, at->from);
		put_branch(&cpu, code_next_site(&code, at->from)->kind, at);
		disturb(&cpu, at->to);
	}
	enter_kernel(&cpu, 0);
	assert_int_equal(pt_enc_get_offset(cpu.encoder, &used), 0);
	pt_free_encoder(cpu.encoder);
	return used;
}
