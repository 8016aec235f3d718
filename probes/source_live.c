#include "probes/source.h"

#include "base/child.h"
#include "base/program.h"

#include <cpuid.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define DEADLINE_MS 20000

static int live_read(struct source *source, struct arena *arena, const char *path,
		     const char **bytes, size_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct collector content;
	int err;

	(void)source;
	if (fd < 0)
		return -errno;
	err = copy_stream(fd, collector_open(&content), SOURCE_FILE_LIMIT);
	close(fd);
	*bytes = collector_close(&content, arena);
	*size = content.size;
	return err;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static int live_list(struct source *source, struct arena *arena, const char *path,
		     const char ***names)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, alphasort);

	(void)source;
	if (count < 0)
		return -errno;
	*names = arena_adopt(arena, calloc((size_t)count + 1, sizeof(**names)));
	for (int i = 0; i < count; i++) {
		arena_adopt(arena, entries[i]);
		(*names)[i] = entries[i]->d_name;
	}
	free(entries);
	return 0;
}

static int live_exists(struct source *source, const char *path)
{
	(void)source;
	return access(path, F_OK) ? -errno : 0;
}

static int live_value(struct source *source, struct arena *arena, enum source_value which,
		      const char **text)
{
	struct utsname names;
	struct ranges cpus;
	int err;

	(void)source;
	switch (which) {
	case SOURCE_ARCHITECTURE:
		if (uname(&names))
			return -errno;
		*text = arena_printf(arena, "%s", names.machine);
		return 0;
	case SOURCE_PAGE_SIZE:
		*text = arena_printf(arena, "%zu", page_size());
		return 0;
	case SOURCE_ALLOWED_CPUS:
		err = affinity_get(&cpus);
		if (!err)
			*text = ranges_format(arena, &cpus);
		return err;
	case SOURCE_CONTAINER_ENV:
		*text = getenv("container");
		return *text ? 0 : -ENOENT;
	case SOURCE_KUBERNETES_ENV:
		*text = "set";
		return getenv("KUBERNETES_SERVICE_HOST") ? 0 : -ENOENT;
	default:
		return -ENODATA;
	}
}

/* libcpuid's own loop over the CPUs leaves the caller pinned, and stops at a gap in the cpuset. */
static int live_cpuid(struct source *source, unsigned int cpu, struct cpuid_leaf *leaves,
		      size_t count)
{
	struct ranges allowed;
	int err = affinity_get(&allowed);

	(void)source;
	if (!err)
		err = affinity_pin(cpu);
	if (err)
		return err;
	for (struct cpuid_leaf *at = leaves; at < leaves + count; at++) {
		__cpuid_count(at->leaf, at->subleaf, at->eax, at->ebx, at->ecx, at->edx);
		at->known = true;
	}
	return affinity_set(&allowed);
}

static int child_error(struct child_end end)
{
	if (end.how == CHILD_NOT_STARTED)
		return -end.code;
	if (end.how == CHILD_TIMED_OUT)
		return -ETIMEDOUT;
	return end.how == CHILD_EXITED && !end.code ? 0 : -ECHILD;
}

static void try_in_child(const void *argument, void *reply)
{
	const struct event_trial *trial = argument;
	struct trial_outcome *outcome = reply;
	int fd = perf_open(&trial->attr, (struct perf_place){ 0, -1, -1, trial->flags });
	struct perf_mapping mapping;

	if (fd < 0)
		outcome->open_errno = -fd;
	else if (trial->layout.data_pages)
		outcome->map_errno = -perf_map(fd, &trial->layout, &mapping);
}

/* In a child, because a seccomp filter may answer with death: systemd's do by default. */
static int live_try_event(struct source *source, const struct event_trial *trial,
			  struct trial_outcome *outcome)
{
	struct child_end end;

	(void)source;
	*outcome = (struct trial_outcome){ 0 };
	end = child_run(try_in_child, trial, outcome, sizeof(*outcome), DEADLINE_MS);
	if (end.how == CHILD_SIGNALLED && end.code == SIGSYS) {
		*outcome = (struct trial_outcome){ .open_errno = EPERM, .killed = true };
		return 0;
	}
	return child_error(end);
}

struct command_reply {
	int err;
	char output[65536];
};

static void run_in_child(const void *arguments, void *reply_bytes)
{
	struct command_reply *reply = reply_bytes;
	struct arena arena = { 0 };
	struct program program;
	int status;

	reply->err = program_start(arguments, &program);
	if (reply->err)
		return;
	snprintf(reply->output, sizeof(reply->output), "%s",
		 program_finish(&arena, &program, &status));
	if (status)
		reply->err = status == PROGRAM_NOT_FOUND ? -ENOENT : -ENOEXEC;
}

static int live_run(struct source *source, struct arena *arena, const char *name,
		    const char *const *arguments, const char **output)
{
	struct command_reply *reply = arena_adopt(arena, calloc(1, sizeof(*reply)));
	struct child_end end =
		child_run(run_in_child, arguments, reply, sizeof(*reply), DEADLINE_MS);

	(void)source;
	(void)name;
	*output = reply->output;
	return child_error(end) ? child_error(end) : reply->err;
}

struct source source_live(void)
{
	return (struct source){
		.read = live_read,
		.list = live_list,
		.exists = live_exists,
		.value = live_value,
		.cpuid = live_cpuid,
		.try_event = live_try_event,
		.run = live_run,
	};
}
