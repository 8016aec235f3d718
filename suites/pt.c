#include "suites/pt.h"

#include "suites/context.h"

#include <errno.h>

void pt_set(struct recording *recording, const char *field, uint64_t value)
{
	struct pmu_field bits;

	if (!pt_config_field(recording->ctx->facts, field, &bits))
		check_skip(recording->ctx, "the kernel gives no intel_pt/format/%s", field);
	if (pmu_field_set(&bits, value, &recording->event.attr))
		check_broken(recording->ctx, -ERANGE, field);
}

uint64_t pt_capability(const struct check_ctx *ctx, const char *name)
{
	return (uint64_t)facts_find(ctx->facts, "pt.caps.%s", name)->number;
}

/* Five TIPs in each step. */
struct recording pt_plan_dense(struct check_ctx *ctx)
{
	struct recording recording = recording_plan(ctx);

	recording.workload = &workload_dispatch;
	pt_set(&recording, "noretcomp", 1);
	return recording;
}

void pt_fail_at(const struct packets *packets, const struct pt_item *culprit, const char *what)
{
	struct check_ctx *ctx = packets->recording->ctx;

	context_from_pt(ctx, &packets->trace, culprit->offset);
	check_fail(ctx, "%s (at byte %#zx)", what, culprit->offset);
}

struct packets pt_packets(struct recording *recording)
{
	struct packets packets = { .recording = recording, .trace = recording_trace(recording) };
	struct pt_reader reader = { .bytes = packets.trace.bytes, .size = packets.trace.size };
	struct pt_item packet;
	int err;

	if (!pt_reader_sync(&reader))
		check_fail(recording->ctx, "%zu bytes of trace have no PSB", packets.trace.size);
	while (!(err = pt_reader_next(&reader, &packet))) {
		if (packet.kind == PT_OVF)
			judge_overflow(recording->ctx);
		if (packet.kind == PT_PAD)
			continue;
		packets.items = array_grow(packets.items, packets.count, sizeof(packet));
		packets.items[packets.count++] = packet;
		packets.of_kind[packet.kind]++;
	}
	if (err != -ENODATA)
		pt_fail_at(&packets, &packet, "these bytes are no whole PT packet");
	return packets;
}

void pt_expect_none(const struct packets *packets, uint64_t kinds, const char *what)
{
	for (size_t i = 0; i < packets->count; i++)
		if (kinds & BIT(packets->items[i].kind))
			pt_fail_at(packets, &packets->items[i],
				   arena_printf(packets->recording->ctx->facts->arena,
						"the trace has %s %s",
						pt_kind_name(packets->items[i].kind), what));
}
