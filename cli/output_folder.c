#include "cli/output_folder.h"

#include "report/render.h"

#include <errno.h>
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

static const char *final_path(struct arena *arena, const char *folder, const struct format *format)
{
	return arena_printf(arena, "%s/%s", folder, format->file);
}

static const char *draft_path(struct arena *arena, const char *folder, const struct format *format)
{
	return arena_printf(arena, "%s/.%s.%d", folder, format->file, getpid());
}

/* Returns 0 or an errno. */
static int write_draft(const struct report *report, const struct format *format, const char *path)
{
	struct canvas canvas = { 0 };
	int error = 0;

	/* A killed run can have left one. Exclusive creation never follows a planted link. */
	unlink(path);
	canvas.out = fopen(path, "wxe");
	if (!canvas.out)
		return errno;
	format->render(report, &canvas);
	if (fflush(canvas.out) || ferror(canvas.out) || fsync(fileno(canvas.out)))
		error = errno ? errno : EIO;
	if (fclose(canvas.out) && !error)
		error = errno;
	return error;
}

const char *output_folder_write(const struct report *report, const char *folder)
{
	struct arena *arena = report->facts->arena;
	const struct format *format;
	const char *problem = NULL;

	for (format = report_formats; format->name && !problem; format++) {
		int error = format->file
				    ? write_draft(report, format, draft_path(arena, folder, format))
				    : 0;

		if (error)
			problem = failure(arena, "write", final_path(arena, folder, format), error);
	}
	for (format = report_formats; format->name; format++) {
		if (!format->file)
			continue;
		if (!problem &&
		    rename(draft_path(arena, folder, format), final_path(arena, folder, format)))
			problem = failure(arena, "write", final_path(arena, folder, format), errno);
		if (problem)
			unlink(draft_path(arena, folder, format));
	}
	return problem;
}
