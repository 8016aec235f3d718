// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "pt_packets.h"

#include "fault.h"
#include "noise.h"
#include "profile.h"

#define SHORT_TNT_BITS 6
#define LONG_TNT_BITS 47
#define LONGEST_PACKET 16

static void write_bytes(struct pt_writer *writer, const void *bytes, size_t size)
{
	if (!fault_is(FAULT_VMX_ON))
		aux_write(writer->output, bytes, size);
	writer->since_psb += size;
}

static void write_word(struct pt_writer *writer, u64 bytes, size_t size)
{
	write_bytes(writer, &bytes, size);
}

/* With single-entry ToPA, the driver zeroes what is left of a region. */
static void pad_region_end(struct pt_writer *writer)
{
	size_t left;

	if (!writer->output->pages ||
	    (profile->topa_multiple_entries && !noise_has(NOISE_REGION_ENDS)))
		return;
	left = aux_left_in_lap(writer->output) % (4 * PAGE_SIZE);
	if (left < 200)
		while (left--)
			write_word(writer, 0, 1);
}

/* What may stand between any two packets. */
static void write_filler(struct pt_writer *writer)
{
	pad_region_end(writer);
	if (noise_one_in(NOISE_PADDING, 6))
		write_word(writer, 0, 1 + noise_below(8));
	if (++writer->packets % 8)
		return;
	if (writer->mtc)
		write_word(writer, 0x59 | writer->packets / 8 << 8, 2);
	if (writer->cyc)
		write_word(writer, writer->packets % 16 ? 0x1b : 0x0a1f,
			   writer->packets % 16 ? 1 : 2);
}

static void write_packet(struct pt_writer *writer, u64 header, size_t header_size, u64 payload,
			 size_t payload_size)
{
	u8 bytes[LONGEST_PACKET];

	write_filler(writer);
	memcpy(bytes, &header, header_size);
	memcpy(bytes + header_size, &payload, payload_size);
	write_bytes(writer, bytes, header_size + payload_size);
}

static void write_ip(struct pt_writer *writer, enum ip_packet packet, unsigned long ip)
{
	enum {
		UPDATE_16,
		UPDATE_32,
		UPDATE_48,
		EXTEND_48,
		WHOLE
	};
	static const struct {
		u8 code, size;
	} forms[] = { { 1, 2 }, { 2, 4 }, { 4, 6 }, { 3, 6 }, { 6, 8 } };
	unsigned long changed = writer->last_ip ? ip ^ writer->last_ip : ULONG_MAX;
	unsigned int form = changed >> 32 ? EXTEND_48 : changed >> 16 ? UPDATE_32 : UPDATE_16;

	if (noise_one_in(NOISE_WIDE_IP, 4))
		form += noise_below(WHOLE + 1 - form);
	write_packet(writer, packet | forms[form].code << 5, 1, ip, forms[form].size);
	writer->last_ip = ip;
}

void pt_discard(struct pt_writer *writer)
{
	writer->tnt_bits = writer->tnt_count = writer->deferred_count = 0;
}

void pt_flush(struct pt_writer *writer)
{
	u64 bits = BIT_ULL(writer->tnt_count) | writer->tnt_bits;

	if (writer->tnt_count > SHORT_TNT_BITS)
		write_packet(writer, 0xa302, 2, bits, 6);
	else if (writer->tnt_count)
		write_packet(writer, bits << 1, 1, 0, 0);
	for (unsigned int i = 0; i < writer->deferred_count; i++)
		write_ip(writer, TIP, writer->deferred[i]);
	pt_discard(writer);
}

void pt_put_with_payload(struct pt_writer *writer, u64 header, size_t header_size, u64 payload,
			 size_t payload_size)
{
	pt_flush(writer);
	write_packet(writer, header, header_size, payload, payload_size);
}

void pt_put(struct pt_writer *writer, u64 first_bytes, size_t size)
{
	pt_put_with_payload(writer, first_bytes, size, 0, 0);
}

void pt_put_ip(struct pt_writer *writer, enum ip_packet packet, unsigned long ip)
{
	pt_flush(writer);
	write_ip(writer, packet, ip);
}

void pt_put_psb(struct pt_writer *writer)
{
	pt_put_with_payload(writer, 0x8202820282028202, 8, 0x8202820282028202, 8);
	writer->since_psb = writer->last_ip = 0;
}

void pt_put_cbr(struct pt_writer *writer)
{
	pt_put(writer, 0x0302 | 30 << 16, 4);
}

void pt_put_tnt(struct pt_writer *writer, bool taken)
{
	writer->tnt_bits = writer->tnt_bits << 1 | taken;
	if (++writer->tnt_count >= (noise_has(NOISE_LONG_TNT) ? LONG_TNT_BITS : SHORT_TNT_BITS))
		pt_flush(writer);
}

void pt_put_deferrable_tip(struct pt_writer *writer, unsigned long target)
{
	writer->deferred[writer->deferred_count++] = target;
	if (!noise_has(NOISE_DEFERRED_TIP) || !writer->tnt_count ||
	    writer->deferred_count == MOST_DEFERRED_TIPS)
		pt_flush(writer);
}
