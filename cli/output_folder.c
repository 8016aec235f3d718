#include "cli/output_folder.h"

#include "report/render.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *failure(struct arena *arena, const char *action, const char *path, int error)
{
	return arena_printf(arena, "cannot %s '%s': %s", action, path, strerror(error));
}

const char *output_folder_prepare(struct arena *arena, const char *folder)
{
	char *inside = arena_printf(arena, "%s/.", folder);

	for (char *slash = strchr(inside + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (access(inside, F_OK) && mkdir(inside, 0777) && errno != EEXIST)
			return failure(arena, "create the folder", inside, errno);
		*slash = '/';
	}
	return access(inside, W_OK | X_OK) ? failure(arena, "write into", folder, errno) : NULL;
}

struct file {
	const char *path, *draft_path;
	const char *bytes;
	size_t size;
};

struct files {
	struct file *items;
	size_t count;
};

static void add_file(struct arena *arena, struct files *files, const char *folder, const char *name,
		     const char *bytes, size_t size)
{
	files->items = array_grow(files->items, files->count, sizeof(*files->items));
	files->items[files->count++] =
		(struct file){ arena_printf(arena, "%s/%s", folder, name),
			       arena_printf(arena, "%s/.%s.%d", folder, name, getpid()), bytes,
			       size };
}

static struct files files_of(const struct report *report, const char *folder)
{
	struct arena *arena = report->facts->arena;
	struct files files = { 0 };

	for (const struct format *format = report_formats; format->name; format++) {
		struct collector text;

		if (!format->file)
			continue;
		format->render(report, &(struct canvas){ .out = collector_open(&text) });
		collector_close(&text, arena);
		add_file(arena, &files, folder, format->file, text.bytes, text.size);
	}
	for (size_t i = 0; i < report->results->count; i++) {
		const struct check_result *result = &report->results->items[i];

		if (result->trace_size)
			add_file(arena, &files, folder, arena_printf(arena, "%s.trace", result->id),
				 result->trace, result->trace_size);
	}
	return files;
}

/* Returns 0 or an errno. */
static int write_draft(const struct file *file)
{
	int error = 0;
	FILE *out;

	/* A killed run can have left one. Exclusive creation never follows a planted link. */
	unlink(file->draft_path);
	out = fopen(file->draft_path, "wxe");
	if (!out)
		return errno;
	if (fwrite(file->bytes, 1, file->size, out) != file->size || fflush(out) ||
	    fsync(fileno(out)))
		error = errno;
	if (fclose(out) && !error)
		error = errno;
	return error;
}

const char *output_folder_write(const struct report *report, const char *folder)
{
	struct arena *arena = report->facts->arena;
	struct files files = files_of(report, folder);
	const char *problem = NULL;

	for (size_t i = 0; i < files.count && !problem; i++) {
		int error = write_draft(&files.items[i]);

		if (error)
			problem = failure(arena, "write", files.items[i].path, error);
	}
	for (size_t i = 0; i < files.count; i++) {
		if (!problem && rename(files.items[i].draft_path, files.items[i].path))
			problem = failure(arena, "write", files.items[i].path, errno);
		if (problem)
			unlink(files.items[i].draft_path);
	}
	free(files.items);
	return problem;
}
