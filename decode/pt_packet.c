#include "decode/pt_packet.h"

#include "base/util.h"

#include <endian.h>
#include <errno.h>
#include <string.h>

#define PSB_SIZE 16
#define CYC_MAX_SIZE 15

static const uint8_t psb_pattern[PSB_SIZE] = { 0x02, 0x82, 0x02, 0x82, 0x02, 0x82, 0x02, 0x82,
					       0x02, 0x82, 0x02, 0x82, 0x02, 0x82, 0x02, 0x82 };

/*
 * A packet is of a format if its first four bytes, read little-endian, equal @opcode under @mask.
 * The first match wins. @size is the least size: some kinds are longer, as their content says.
 */
static const struct pt_format {
	const char *name;
	uint32_t mask, opcode;
	uint8_t size;
	uint32_t fup_bit; /* set in those four bytes if a FUP belongs to the packet */
} formats[PT_KIND_COUNT] = {
	[PT_PAD] = { "pad", 0xff, 0x00, 1, 0 },
	[PT_PSB] = { "psb", 0xffff, 0x8202, PSB_SIZE, 0 },
	[PT_PSBEND] = { "psbend", 0xffff, 0x2302, 2, 0 },
	[PT_TNT_8] = { "tnt.8", 0x01, 0x00, 1, 0 },
	[PT_TNT_64] = { "tnt.64", 0xffff, 0xa302, 8, 0 },
	[PT_TIP] = { "tip", 0x1f, 0x0d, 1, 0 },
	[PT_TIP_PGE] = { "tip.pge", 0x1f, 0x11, 1, 0 },
	[PT_TIP_PGD] = { "tip.pgd", 0x1f, 0x01, 1, 0 },
	[PT_FUP] = { "fup", 0x1f, 0x1d, 1, 0 },
	[PT_MODE_EXEC] = { "mode.exec", 0xe0ff, 0x0099, 2, 0 },
	[PT_MODE_TSX] = { "mode.tsx", 0xe0ff, 0x2099, 2, 0 },
	[PT_PIP] = { "pip", 0xffff, 0x4302, 8, 0 },
	[PT_VMCS] = { "vmcs", 0xffff, 0xc802, 7, 0 },
	[PT_CBR] = { "cbr", 0xffff, 0x0302, 4, 0 },
	[PT_TSC] = { "tsc", 0xff, 0x19, 8, 0 },
	[PT_TMA] = { "tma", 0xffff, 0x7302, 7, 0 },
	[PT_MTC] = { "mtc", 0xff, 0x59, 2, 0 },
	[PT_CYC] = { "cyc", 0x03, 0x03, 1, 0 },
	[PT_OVF] = { "ovf", 0xffff, 0xf302, 2, 0 },
	[PT_STOP] = { "stop", 0xffff, 0x8302, 2, 0 },
	[PT_MNT] = { "mnt", 0xffff, 0xc302, 11, 0 },
	[PT_PTW] = { "ptw", 0x5fff, 0x1202, 6, 0x8000 },
	[PT_EXSTOP] = { "exstop", 0x7fff, 0x6202, 2, 0x8000 },
	[PT_MWAIT] = { "mwait", 0xffff, 0xc202, 10, 0 },
	[PT_PWRE] = { "pwre", 0xffff, 0x2202, 4, 0 },
	[PT_PWRX] = { "pwrx", 0xffff, 0xa202, 7, 0 },
	[PT_CFE] = { "cfe", 0xffff, 0x1302, 4, 0x800000 },
	[PT_EVD] = { "evd", 0xffff, 0x5302, 11, 0 },
	[PT_TRIG] = { "trig", 0xff, 0xd9, 3, 0x8000 },
	[PT_BBP] = { "bbp", 0xffff, 0x6302, 3, 0 },
	[PT_BIP] = { "bip", 0x07, 0x04, 1, 0 }, /* a short TNT outside a block */
	[PT_BEP] = { "bep", 0x7fff, 0x3302, 2, 0x8000 },
};

#define KEEP_BLOCK_OPEN                                                                      \
	(BIT(PT_PAD) | BIT(PT_TSC) | BIT(PT_TMA) | BIT(PT_MTC) | BIT(PT_CYC) | BIT(PT_CBR) | \
	 BIT(PT_MNT) | BIT(PT_FUP) | BIT(PT_EXSTOP) | BIT(PT_PWRE) | BIT(PT_PWRX) | BIT(PT_BIP))

const char *pt_kind_name(enum pt_kind kind)
{
	return formats[kind].name;
}

static uint64_t load_le(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return le64toh(value);
}

static enum pt_kind identify(uint32_t start, bool in_block)
{
	/* 0x02 has a short TNT's low bit, but begins the two-byte opcodes. */
	bool extended = (start & 0xff) == 0x02;
	enum pt_kind kind = 0;

	if (in_block && (start & formats[PT_BIP].mask) == formats[PT_BIP].opcode)
		return PT_BIP;
	while (kind < PT_KIND_COUNT && ((start & formats[kind].mask) != formats[kind].opcode ||
					(kind == PT_TNT_8 && extended)))
		kind++;
	return kind;
}

bool pt_carries_ip(enum pt_kind kind)
{
	return kind == PT_TIP || kind == PT_TIP_PGE || kind == PT_TIP_PGD || kind == PT_FUP;
}

static int cyc_size(const uint8_t *at, size_t left)
{
	bool more = at[0] & 0x04;
	size_t size = 1;

	for (; more; size++) {
		if (size == CYC_MAX_SIZE)
			return -EBADMSG;
		if (size == left)
			return -EMSGSIZE;
		more = at[size] & 0x01;
	}
	return (int)size;
}

static int packet_size(enum pt_kind kind, uint32_t start, const uint8_t *at, size_t left)
{
	static const int size_by_compression[8] = { 1, 3, 5, 7, 7, -EBADMSG, 9, -EBADMSG };

	if (pt_carries_ip(kind))
		return size_by_compression[at[0] >> 5];
	if (kind == PT_CYC)
		return cyc_size(at, left);
	if (kind == PT_PTW && (start & 0x2000))
		return formats[kind].size + 4; /* an 8-byte operand */
	if (kind == PT_TRIG && (start & 0x4000))
		return formats[kind].size + 2; /* an instruction count */
	return formats[kind].size;
}

static void read_ip(struct pt_reader *reader, const uint8_t *at, size_t size,
		    struct pt_item *packet)
{
	size_t payload_size = size - 1;
	uint64_t payload = load_le(at + 1, payload_size);
	uint64_t upper_mask = payload_size < 8 ? UINT64_MAX << (8 * payload_size) : 0;
	bool sign_extended = at[0] >> 5 == 3;

	if (!payload_size)
		return;
	if (sign_extended)
		reader->last_ip = payload & BIT(47) ? UINT64_MAX : 0;
	reader->last_ip = (reader->last_ip & upper_mask) | payload;
	packet->ip = reader->last_ip;
	packet->has_ip = true;
}

/* The highest set bit only marks where the branches begin. */
static int read_tnt(uint64_t payload, struct pt_item *packet)
{
	if (!payload)
		return -EBADMSG;
	packet->tnt_count = 63 - (unsigned int)__builtin_clzll(payload);
	packet->tnt_bits = payload & ~BIT(packet->tnt_count);
	return 0;
}

static int read_payload(struct pt_reader *reader, const uint8_t *at, size_t size,
			struct pt_item *packet)
{
	if (pt_carries_ip(packet->kind))
		read_ip(reader, at, size, packet);
	if (packet->kind == PT_TSC || packet->kind == PT_BIP)
		packet->payload = load_le(at + 1, size - 1);
	if (packet->kind == PT_PTW)
		packet->payload = load_le(at + 2, size - 2);
	if (packet->kind == PT_TNT_8)
		return read_tnt(at[0] >> 1, packet);
	if (packet->kind == PT_TNT_64)
		return read_tnt(load_le(at + 2, 6), packet);
	if (packet->kind == PT_MNT && at[2] != 0x88) /* its opcode's third byte */
		return -EBADMSG;
	if (packet->kind == PT_PSB) {
		if (memcmp(at, psb_pattern, PSB_SIZE) != 0)
			return -EBADMSG;
		reader->last_ip = 0;
	}
	return 0;
}

static void track_block(struct pt_reader *reader, const uint8_t *at, struct pt_item *packet)
{
	if (packet->kind == PT_BIP) {
		packet->block_type = reader->block_type;
		packet->item_id = at[0] >> 3;
	} else if (packet->kind == PT_BBP) {
		reader->block_type = at[2] & 0x1f;
		reader->block_item_size = at[2] & 0x80 ? 4 : 8;
	} else if (!(KEEP_BLOCK_OPEN & BIT(packet->kind))) {
		reader->block_item_size = 0;
	}
}

int pt_reader_next(struct pt_reader *reader, struct pt_item *packet)
{
	size_t left = reader->size - reader->offset;
	const uint8_t *at;
	uint32_t start;
	int size, err;

	*packet = (struct pt_item){ .offset = reader->offset };
	if (!left)
		return -ENODATA;
	at = reader->bytes + reader->offset;
	start = (uint32_t)load_le(at, left < 4 ? left : 4);
	packet->kind = identify(start, reader->block_item_size);
	if (packet->kind == PT_KIND_COUNT)
		return start == 0x02 && left == 1 ? -EMSGSIZE : -EBADMSG;

	size = packet->kind == PT_BIP ? 1 + reader->block_item_size
				      : packet_size(packet->kind, start, at, left);
	if (size < 0)
		return size;
	if ((size_t)size > left)
		return -EMSGSIZE;
	packet->owns_next_fup = start & formats[packet->kind].fup_bit;
	err = read_payload(reader, at, (size_t)size, packet);
	if (err)
		return err;
	packet->size = (size_t)size;
	reader->offset += packet->size;
	if (packet->kind == PT_PSB || packet->kind == PT_PSBEND)
		reader->in_psb = packet->kind == PT_PSB;
	packet->in_psb = reader->in_psb;
	track_block(reader, at, packet);
	return 0;
}

bool pt_reader_sync(struct pt_reader *reader)
{
	const uint8_t *found;
	size_t start, end;

	if (reader->size - reader->offset < PSB_SIZE)
		return false;
	found = memmem(reader->bytes + reader->offset, reader->size - reader->offset, psb_pattern,
		       PSB_SIZE);
	if (!found)
		return false;

	/* The payload before a PSB may end like one. Nothing after it begins so, but another PSB.
	 */
	start = (size_t)(found - reader->bytes);
	end = start + PSB_SIZE;
	while (reader->size - end >= 2 && !memcmp(reader->bytes + end, psb_pattern, 2))
		end += 2;
	reader->offset = start + (end - start) % PSB_SIZE;
	return true;
}
