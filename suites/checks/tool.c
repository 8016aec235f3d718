/* tool.*: the installed gdb and perf trace a workload, in this check's own processes. */
#include "base/program.h"
#include "base/text.h"
#include "suites/comparison.h"
#include "suites/judge.h"
#include "suites/table.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Fits GDB's default buffers several times. */
#define STEPS 24

struct session {
	struct check_ctx *ctx;
	struct arena *arena;
	uint8_t pattern[STEPS];
	const char *output;	    /* of the last program */
	const char *earlier_output; /* what was read from it before it ended; may be NULL */
	int status;
};

/* What a tool says when it, and not the machine, is the reason. */
static const struct {
	const char *says, *reason;
	enum symptom symptom;
} excuses[] = {
	{ "disabled at compile time", "this gdb was built without libipt",
	  SYMPTOM_GDB_WITHOUT_LIBIPT },
	{ "disabled for the target cpu", "gdb refuses BTS on this CPU", SYMPTOM_GDB_REFUSES_CPU },
	{ "unknown cpu", "gdb's libipt does not know this CPU", SYMPTOM_LIBIPT_UNKNOWN_CPU },
	{ "ptrace: Operation not permitted", "gdb may not attach to a process here", SYMPTOM_NONE },
	{ "not found for kernel", "perf is not installed for this kernel", SYMPTOM_NONE },
	{ "Permission error mapping pages", "too little locked memory is left for perf",
	  SYMPTOM_NONE },
};

static struct session begin(struct check_ctx *ctx)
{
	struct session session = { .ctx = ctx, .arena = ctx->facts->arena };

	recording_plan(ctx); /* for its choice of CPU, which the tools inherit */
	workload_pattern(&ctx->seed, session.pattern, STEPS);
	return session;
}

static struct program start(struct session *session, const char *const *arguments)
{
	struct program program;
	int err = program_start(arguments, &program);

	if (err)
		check_broken(session->ctx, err, arguments[0]);
	return program;
}

static void finish(struct session *session, struct program program, const char *name)
{
	session->output = arena_printf(session->arena, "%s%s",
				       session->earlier_output ? session->earlier_output : "",
				       program_finish(session->arena, &program, &session->status));
	session->earlier_output = NULL;
	check_keep_trace(session->ctx, session->output, strlen(session->output));
	if (session->status == PROGRAM_NOT_FOUND)
		check_skip(session->ctx, "%s is not installed", name);
	for (size_t i = 0; i < ARRAY_SIZE(excuses); i++)
		if (strstr(session->output, excuses[i].says)) {
			check_note_symptom(session->ctx, excuses[i].symptom);
			check_skip(session->ctx, "%s", excuses[i].reason);
		}
}

static const char *last_words(const struct session *session)
{
	size_t length = strlen(session->output), kept = length < 240 ? length : 240;
	char *words = text_trim(session->arena, session->output + length - kept, kept);

	for (char *at = words; (at = strpbrk(at, "\n\t"));)
		*at = ' ';
	return words;
}

static CHECK_ENDING void judge(struct session *session, const struct branch_list *reported,
			       bool taken_only, const char *name)
{
	struct branch_list all = { 0 }, expected = { 0 };
	struct code_map code = workload_code();
	struct comparison comparison = { .code = &code,
					 .expected = &expected,
					 .decoded = reported };
	const char *difference;

	if (!reported->count)
		check_fail(session->ctx, "%s shows none of the workload; its last words: %s", name,
			   last_words(session));
	workload_predict(&workload_mixed, session->pattern, STEPS, &all);
	branch_list_append(&expected, &all, taken_only);
	difference = comparison_difference(session->arena, &comparison);
	if (difference && strcasestr(session->output, "overflow"))
		judge_overflow(session->ctx);
	if (difference)
		check_fail(session->ctx, "in what %s shows, %s", name, difference);
	check_pass(session->ctx, "%s shows all %zu branches rightly", name, expected.count);
}

static const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return *line ? line + 1 : line;
}

/* Waits until gdb has attached and set @go, and stops again after the workload. */
static pid_t start_debuggee(struct session *session, const volatile int *go)
{
	pid_t check = getpid(), debuggee = fork();

	if (debuggee < 0)
		check_broken(session->ctx, -errno, "starting a process for gdb");
	if (debuggee)
		return debuggee;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_PTRACER, check); /* Yama then lets the check's gdb attach */
	raise(0);		      /* binds the symbol, which would fill the trace */
	while (!*go)
		usleep(1000);
	workload_run(&workload_mixed, -1, session->pattern, STEPS);
	raise(SIGTRAP);
	_exit(0);
}

/* From lines like "12\t   0x0000555555558f3a <name+1>:\tmov ...". */
static struct branch_list branches_in_history(const char *output)
{
	const struct branch_site *pending = NULL;
	struct code_map code = workload_code();
	struct branch_list branches = { 0 };

	for (const char *line = output; *line; line = next_line(line)) {
		size_t digits = strspn(line, "0123456789");
		const char *address = line + digits + strspn(line + digits, "\t ");
		const struct branch_site *site;
		uint64_t ip;

		if (!digits || strncmp(address, "0x", 2) != 0)
			continue;
		ip = strtoull(address, NULL, 16);
		site = code_next_site(&code, ip);
		if (pending && site)
			branch_list_add(&branches, pending->address, ip,
					pending->kind != BRANCH_CONDITIONAL || ip != pending->next);
		pending = site && site->address == ip && site->kind != BRANCH_SYSCALL ? site : NULL;
	}
	return branches;
}

static void run_gdb(struct check_ctx *ctx)
{
	const char *format = need_route(ctx->check->need) == FACILITY_PT ? "pt" : "bts";
	struct session session = begin(ctx);
	volatile int go = 0;
	pid_t debuggee = start_debuggee(&session, &go);
	const char *const command[] = {
		"gdb",
		"-nx",
		"-batch",
		"--readnever",
		"-iex",
		"set auto-solib-add off",
		"-p",
		arena_printf(session.arena, "%d", debuggee),
		"-ex",
		arena_printf(session.arena, "set var *(int *)%#lx = 1", (unsigned long)&go),
		"-ex",
		arena_printf(session.arena, "record btrace %s", format),
		"-ex",
		"continue",
		"-ex",
		"record instruction-history 1,+100000",
		"-ex",
		"info record",
		NULL,
	};
	struct branch_list branches;

	finish(&session, start(&session, command), "gdb");
	branches = branches_in_history(session.output);
	judge(&session, &branches, false, "gdb");
}

/* From lines like "  5577d1a0 =>   5577d1c4". */
static struct branch_list branches_in_script(const char *output)
{
	struct code_map code = workload_code();
	struct branch_list branches = { 0 };

	for (const char *line = output; *line; line = next_line(line)) {
		char *arrow;
		uint64_t from = strtoull(line, &arrow, 16), to;

		arrow += strspn(arrow, " ");
		to = strncmp(arrow, "=>", 2) ? 0 : strtoull(arrow + 2, NULL, 16);
		if (*line != '\n' && code_next_site(&code, from) && code_next_site(&code, to))
			branch_list_add(&branches, from, to, true);
	}
	return branches;
}

/* perf starts its command, cat, once it traces this thread. So the echo of a NUL means "go". */
static void record_own_thread(struct session *session, const char *event, const char *file)
{
	const char *const command[] = {
		"perf",
		"record",
		"--per-thread",
		"--no-buildid",
		"--no-buildid-cache",
		"-m",
		"8,64",
		"-e",
		event,
		"-t",
		arena_printf(session->arena, "%d", getpid()),
		"-o",
		file,
		"--",
		"cat",
		NULL,
	};
	struct program perf = start(session, command);
	struct collector early;
	char byte = 0;

	signal(SIGPIPE, SIG_IGN);
	collector_open(&early);
	if (write(perf.input, &byte, 1) == 1)
		while (read(perf.output, &byte, 1) == 1 && byte)
			fputc(byte, early.stream);
	workload_run(&workload_mixed, -1, session->pattern, STEPS);
	session->earlier_output = collector_close(&early, session->arena);
	finish(session, perf, "perf");
	if (session->status)
		check_fail(session->ctx, "perf record fails; its last words: %s",
			   last_words(session));
}

static void run_perf(struct check_ctx *ctx)
{
	const char *event =
		need_route(ctx->check->need) == FACILITY_PT ? "intel_pt//u" : "intel_bts//u";
	struct session session = begin(ctx);
	/* Inherited by both commands, and gone however the check ends. */
	int data = memfd_create("perf.data", 0);
	const char *file = arena_printf(session.arena, "/proc/self/fd/%d", data);
	const char *const script[] = { "perf",	      "script", "--force", "-i", file,
				       "--itrace=be", "-F",	"ip,addr", NULL };
	struct branch_list branches;

	if (data < 0)
		check_broken(ctx, -errno, "making a file for perf");
	record_own_thread(&session, event, file);
	finish(&session, start(&session, script), "perf");
	branches = branches_in_script(session.output);
	judge(&session, &branches, true, "perf");
}

const struct check tool_checks[] = {
	{ CHECK("tool.gdb.pt", NEED_TOOL_PT, run_gdb,
		"gdb's record btrace pt gives the workload's instruction history") },
	{ CHECK("tool.gdb.bts", NEED_TOOL_BTS, run_gdb,
		"gdb's record btrace bts gives the workload's instruction history") },
	{ CHECK("tool.perf.pt", NEED_TOOL_PT, run_perf,
		"perf record and perf script give the workload's branches with intel_pt") },
	{ CHECK("tool.perf.bts", NEED_TOOL_BTS_AUX, run_perf,
		"perf record and perf script give the workload's branches with intel_bts") },
	{ 0 },
};
