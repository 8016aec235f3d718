// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "instruction.h"

#include <linux/mm.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#define MAX_LENGTH 15

static void fetch(unsigned long ip, u8 *bytes)
{
	size_t in_page = min_t(size_t, MAX_LENGTH, PAGE_SIZE - offset_in_page(ip));

	/* The next page need not be mapped if the instruction ends before it. */
	if (!copy_from_user_nofault(bytes, (void __user *)ip, in_page) && in_page < MAX_LENGTH)
		copy_from_user_nofault(bytes + in_page, (void __user *)ip + in_page,
				       MAX_LENGTH - in_page);
}

static bool is_prefix(u8 byte, struct pt_regs *regs)
{
	static const u8 legacy[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65,
				     0x66, 0x67, 0xf0, 0xf2, 0xf3 };

	return memchr(legacy, byte, sizeof(legacy)) || (user_64bit_mode(regs) && byte >> 4 == 4);
}

/* From the flags, because a jump of distance 0 cannot be told by its target. */
static bool condition_holds(u8 opcode, unsigned long flags)
{
	bool overflow = flags & X86_EFLAGS_OF, carry = flags & X86_EFLAGS_CF;
	bool zero = flags & X86_EFLAGS_ZF, sign = flags & X86_EFLAGS_SF;
	bool parity = flags & X86_EFLAGS_PF, less = sign != overflow;
	bool conditions[] = {
		overflow, carry, zero, carry || zero, sign, parity, less, zero || less
	};

	return conditions[opcode >> 1 & 7] != (opcode & 1);
}

static enum instruction_kind kind_of(const u8 *opcode)
{
	u8 extension = opcode[1] >> 3 & 7;

	switch (opcode[0]) {
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return INSTRUCTION_CONDITIONAL;
	case 0x0f:
		return opcode[1] >> 4 == 8 ? INSTRUCTION_CONDITIONAL : INSTRUCTION_OTHER;
	case 0xe8:
		return INSTRUCTION_CALL;
	case 0xe9:
	case 0xeb:
		return INSTRUCTION_JUMP;
	case 0xc2:
	case 0xc3:
		return INSTRUCTION_RETURN;
	case 0xca: /* far returns and iret, which PT never compresses */
	case 0xcb:
	case 0xcf:
		return INSTRUCTION_INDIRECT_JUMP;
	case 0x9c:
		return INSTRUCTION_PUSHF;
	case 0xff:
		if (extension == 2)
			return INSTRUCTION_INDIRECT_CALL;
		return extension >= 3 && extension <= 5 ? INSTRUCTION_INDIRECT_JUMP
							: INSTRUCTION_OTHER;
	default:
		return INSTRUCTION_OTHER;
	}
}

struct instruction instruction_executed(unsigned long ip, struct pt_regs *regs)
{
	struct instruction done = { .from = ip, .to = regs->ip };
	u8 bytes[MAX_LENGTH + 1] = {};
	const u8 *opcode = bytes;

	fetch(ip, bytes);
	while (opcode < bytes + MAX_LENGTH - 1 && is_prefix(*opcode, regs))
		opcode++;
	done.kind = kind_of(opcode);

	if (done.kind != INSTRUCTION_CONDITIONAL)
		done.taken = done.kind != INSTRUCTION_OTHER && done.kind != INSTRUCTION_PUSHF;
	else if (opcode[0] >= 0xe0) /* loop and jrcxz, which go by a counter */
		done.taken = done.to != ip + (opcode - bytes) + 2;
	else
		done.taken = condition_holds(opcode[opcode[0] == 0x0f], regs->flags);

	if (done.kind == INSTRUCTION_CALL || done.kind == INSTRUCTION_INDIRECT_CALL)
		copy_from_user_nofault(&done.return_address, (void __user *)regs->sp,
				       user_64bit_mode(regs) ? 8 : 4);
	return done;
}

bool instruction_is_ptwrite(struct pt_regs *regs, struct instruction *done)
{
	const unsigned long registers[] = { regs->ax,  regs->cx,  regs->dx,  regs->bx,
					    regs->sp,  regs->bp,  regs->si,  regs->di,
					    regs->r8,  regs->r9,  regs->r10, regs->r11,
					    regs->r12, regs->r13, regs->r14, regs->r15 };
	u8 bytes[MAX_LENGTH] = {}, rex;
	const u8 *opcode;

	fetch(regs->ip, bytes);
	rex = bytes[1] >> 4 == 4 ? bytes[1] : 0;
	opcode = bytes + (rex ? 2 : 1);
	if (bytes[0] != 0xf3 || opcode[0] != 0x0f || opcode[1] != 0xae ||
	    (opcode[2] & 0xf8) != 0xe0)
		return false;
	*done = (struct instruction){
		.kind = INSTRUCTION_PTWRITE,
		.from = regs->ip,
		.to = regs->ip + (opcode + 3 - bytes),
		.operand = registers[(opcode[2] & 7) | (rex & 1) << 3],
		.operand_size = rex & 8 ? 8 : 4,
	};
	return true;
}
