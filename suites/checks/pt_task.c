/* pt.*: a trace belongs to its thread, wherever and beside whatever that runs. */
#include "probes/pmus.h"
#include "suites/pt.h"
#include "suites/table.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_CPUS_VISITED 16

static void take_turns(struct recording *recording)
{
	for (int i = 0; i < 4; i++) {
		recording_run(recording, 1);
		sched_yield();
	}
}

static void *second_thread(void *recording)
{
	recording_open(recording);
	take_turns(recording);
	return NULL;
}

/* Both are on one CPU, so that they take its trace unit from each other. */
static void run_threads(struct check_ctx *ctx)
{
	struct recording first = recording_start(ctx, false), second = recording_plan(ctx);
	pthread_t thread;
	size_t branches;
	int err;

	second.seed = ~first.seed;
	err = pthread_create(&thread, NULL, second_thread, &second);
	if (err)
		check_broken(ctx, -err, "starting a thread");
	take_turns(&first);
	pthread_join(thread, NULL);
	branches = judge_branches(&first);
	check_pass(ctx, "two threads on one CPU have their own %zu and %zu branches", branches,
		   judge_branches(&second));
}

/* CLONE_VFORK holds the parent in the kernel while the child has the event on. */
static int run_in_forked_child(const struct workload *workload, int fd, const uint8_t *pattern,
			       size_t count)
{
	long child = syscall(SYS_clone, CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
	int status;

	if (!child)
		syscall(SYS_exit_group, -workload_run(workload, fd, pattern, count));
	if (child < 0 || waitpid((pid_t)child, &status, 0) < 0)
		return -errno;
	return WIFEXITED(status) ? -WEXITSTATUS(status) : -EINTR;
}

/* An inherited event can only be mapped if it is bound to a CPU. */
static struct recording start_on_this_cpu(struct check_ctx *ctx, bool inherit)
{
	struct recording recording = recording_plan(ctx);

	recording.place.cpu = (int)recording.cpu;
	recording.event.attr.fields.inherit = inherit;
	recording_open(&recording);
	recording_run(&recording, 1);
	return recording;
}

static void run_fork(struct check_ctx *ctx)
{
	struct recording recording = start_on_this_cpu(ctx, false);
	int err = run_in_forked_child(recording.workload, recording.fd, recording.pattern,
				      recording.steps);

	if (err)
		check_broken(ctx, err, "running a child");
	recording_run(&recording, 1);
	judge_recording(&recording);
}

static void run_inherit(struct check_ctx *ctx)
{
	struct recording recording = start_on_this_cpu(ctx, true);

	recording_burst_with(&recording, recording.burst_steps, run_in_forked_child);
	recording_run(&recording, 1);
	judge_recording(&recording);
}

static void run_migration(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	unsigned int allowed = ranges_count(&recording.event.cpus), seen = 0, visited = 0;
	unsigned int stride = 1 + (allowed - 1) / MOST_CPUS_VISITED;

	recording_other_cpu(&recording);
	for (unsigned int cpu = 0; (cpu = ranges_next(&recording.event.cpus, cpu)) < RANGES_LIMIT;
	     cpu++)
		if (seen++ % stride == 0) {
			recording_move_to(&recording, cpu);
			recording_run(&recording, 1);
			visited++;
		}
	check_pass(ctx, "all %zu branches match across %u CPUs", judge_branches(&recording),
		   visited);
}

static void run_per_cpu(struct check_ctx *ctx)
{
	struct recording recording = start_on_this_cpu(ctx, false);

	recording_move_to(&recording, recording_other_cpu(&recording));
	recording_run_unseen(&recording, recording.fd);
	recording_move_to(&recording, recording.cpu);
	recording_run(&recording, 1);
	judge_recording(&recording);
}

static void run_core_types(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	unsigned int kinds = 0;

	for (const char *const *pmu = core_pmu_names; *pmu; pmu++) {
		struct ranges cpus;

		if (!core_pmu_cpus(ctx->facts, *pmu, &cpus))
			continue;
		recording_move_to(&recording, ranges_next(&cpus, 0));
		recording_run(&recording, 2);
		kinds++;
	}
	if (kinds < 2)
		check_skip(ctx, "this process has only one kind of core");
	check_pass(ctx, "all %zu branches match across %u kinds of core",
		   judge_branches(&recording), kinds);
}

static void run_start_record(struct check_ctx *ctx)
{
	struct recording recording = recording_start(ctx, false);
	uint32_t self = (uint32_t)getpid();

	recording_run(&recording, 1);
	if (recording.sideband.start_pid != self || recording.sideband.start_tid != self)
		check_fail(ctx, "no ITRACE_START record names thread %u", self);
	check_pass(ctx, "ITRACE_START has the right pid and tid");
}

const struct check pt_task_checks[] = {
	{ CHECK("pt.threads", NEED_PT, run_threads,
		"Threads that share a CPU each get only their own branches") },
	{ CHECK("pt.fork", NEED_PT, run_fork,
		"Without inherit, a child's branches are not recorded") },
	{ CHECK("pt.inherit", NEED_PT, run_inherit,
		"With inherit, a child's branches join its parent's") },
	{ CHECK("pt.migration", NEED_PT, run_migration,
		"The trace follows its thread from CPU to CPU") },
	{ CHECK("pt.per-cpu", NEED_PT, run_per_cpu,
		"An event bound to a CPU records the thread only there") },
	{ CHECK("pt.core-types", NEED_PT, run_core_types,
		"Each kind of core of a hybrid CPU traces") },
	{ CHECK("pt.start-record", NEED_PT, run_start_record,
		"ITRACE_START tells a decoder which thread the trace is of") },
	{ 0 },
};
