/* pt.mmap.*: the rules of the AUX mapping, and the locked memory that it costs. */
#include "base/text.h"
#include "probes/policy.h"
#include "probes/source.h"
#include "suites/privilege.h"
#include "suites/pt.h"
#include "suites/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define ACCOUNTING_CYCLES 4
/* The most that a check may have the kernel allocate. */
#define LARGEST_BUFFER ((size_t)32 << 20)

struct aux_request {
	const char *what;
	size_t header_offset, header_pages; /* written into the header, in pages */
	size_t offset, pages;		    /* given to mmap */
};

static void expect_einval(struct recording *recording, struct aux_request request)
{
	struct perf_event_mmap_page *header = recording->mapping.header;

	header->aux_offset = request.header_offset * page_size();
	header->aux_size = request.header_pages * page_size();
	if (mmap(NULL, request.pages * page_size(), PROT_READ | PROT_WRITE, MAP_SHARED,
		 recording->fd, (off_t)(request.offset * page_size())) != MAP_FAILED)
		check_fail(recording->ctx, "the kernel maps %s", request.what);
	if (errno != EINVAL)
		check_fail(recording->ctx, "mapping %s gives \"%s\", not EINVAL", request.what,
			   strerror(errno));
}

static void run_rules(struct check_ctx *ctx)
{
	static const struct aux_request illegal[] = {
		{ "an AUX area of 3 pages", 5, 3, 5, 3 },
		{ "an AUX area inside the data area", 2, 2, 2, 2 },
		{ "an AUX area at another offset than the header's", 5, 2, 6, 2 },
		{ "an AUX area of another size than the header's", 5, 2, 5, 4 },
	};
	struct recording recording = recording_plan(ctx);

	recording.event.layout = (struct perf_layout){ .data_pages = 4 };
	recording_open(&recording);
	for (size_t i = 0; i < ARRAY_SIZE(illegal); i++)
		expect_einval(&recording, illegal[i]);
	check_pass(ctx, "%zu illegal AUX mappings each gave EINVAL", ARRAY_SIZE(illegal));
}

/* The smallest AUX ring that the per-user quota alone cannot pay for. */
static size_t pages_past_quota(struct check_ctx *ctx)
{
	const struct facts *facts = ctx->facts;
	int64_t quota = policy_quota_pages(facts);
	size_t pages = 1;

	if (!fact_at_least(facts, FACT_PERF_PARANOID, 0))
		check_skip(ctx, "with perf_event_paranoid at -1, there is no limit");
	if (quota < 0)
		check_skip(ctx, "the locked-memory quota is not known");
	while (pages <= (size_t)quota)
		pages *= 2;
	return pages;
}

/* Opens first: a kernel may refuse ordinary users the event, but not its mapping. */
static int open_then_drop_privilege(struct check_ctx *ctx, size_t rlimit_bytes)
{
	struct recording recording = recording_plan(ctx);
	int fd = perf_open(&recording.event.attr, recording.place);

	if (fd < 0)
		check_broken(ctx, fd, "opening the event");
	if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ rlimit_bytes, rlimit_bytes }))
		check_skip(ctx, "RLIMIT_MEMLOCK cannot be raised to the %zu KiB that this needs",
			   rlimit_bytes / 1024);
	privilege_drop(ctx);
	return fd;
}

static void run_lock_limit(struct check_ctx *ctx)
{
	struct perf_layout layout = { 1, pages_past_quota(ctx), false };
	struct perf_mapping mapping;
	int err = perf_map(open_then_drop_privilege(ctx, 0), &layout, &mapping);
	size_t kib = layout.aux_pages * page_size() / 1024;

	if (err != -EPERM)
		check_fail(ctx,
			   "with RLIMIT_MEMLOCK 0, %zu KiB past the quota gives \"%s\", not EPERM",
			   kib, strerror(-err));
	check_pass(ctx, "with RLIMIT_MEMLOCK 0, %zu KiB is refused with EPERM", kib);
}

static size_t pinned_bytes(struct check_ctx *ctx)
{
	struct source live = source_live();
	const char *status, *pinned = NULL;
	size_t size;

	if (!live.read(&live, ctx->facts->arena, "/proc/self/status", &status, &size))
		pinned = text_field(ctx->facts->arena, status, "VmPin");
	if (!pinned)
		check_skip(ctx, "/proc/self/status does not give VmPin");
	return strtoul(pinned, NULL, 10) * 1024;
}

static void run_accounting(struct check_ctx *ctx)
{
	struct perf_layout layout = { 1, pages_past_quota(ctx), false };
	size_t bytes = (2 + layout.aux_pages) * page_size(), charged = 0;
	int fd;

	if (bytes > LARGEST_BUFFER)
		check_skip(ctx, "a buffer past this machine's quota would take %zu MiB",
			   bytes >> 20);
	fd = open_then_drop_privilege(ctx, bytes);
	/* This user's other buffers can come and go meanwhile. */
	check_allow_retry(ctx);
	for (int cycle = 1; cycle <= ACCOUNTING_CYCLES; cycle++) {
		struct perf_mapping mapping;
		int err = perf_map(fd, &layout, &mapping);

		if (err == -EPERM)
			check_meets(ctx, &defect_mlock_accounting); /* the rlimit alone covers it */
		if (err)
			check_broken(ctx, err, "mapping the trace buffer");
		charged = charged ? charged : pinned_bytes(ctx);
		if (!charged || pinned_bytes(ctx) != charged)
			check_fail(ctx, "mapping %d pins %zu bytes; the first pinned %zu", cycle,
				   pinned_bytes(ctx), charged);
		perf_unmap(&mapping);
		if (pinned_bytes(ctx))
			check_fail(ctx, "%zu bytes stay pinned after unmapping", pinned_bytes(ctx));
	}
	check_pass(ctx, "%d mappings each pinned %zu KiB past the quota and gave it back",
		   ACCOUNTING_CYCLES, charged / 1024);
}

static void run_split(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);

	if (!munmap(recording.mapping.aux, page_size()))
		check_meets(ctx, &defect_vma_split);
	recording_run(&recording, 1);
	judge_recording(&recording);
}

const struct check pt_mmap_checks[] = {
	{ CHECK("pt.mmap.rules", NEED_PT, run_rules,
		"AUX mappings that break the rules are refused") },
	{ CHECK("pt.mmap.lock-limit", NEED_PT, run_lock_limit,
		"An ordinary user cannot map more than the locked-memory limit") },
	{ CHECK("pt.mmap.accounting", NEED_PT, run_accounting,
		"Locked memory is charged and given back alike in every cycle"),
	  .suspect = &defect_aux_accounting },
	{ CHECK("pt.mmap.split", NEED_PT, run_split, "A part of the ring cannot be unmapped"),
	  .dangerous = true, .suspect = &defect_vma_split },
	{ 0 },
};
