#include "base/text.h"
#include "cli/list.h"
#include "cli/options.h"
#include "cli/output_folder.h"
#include "cli/terminal.h"
#include "probes/probe.h"
#include "suites/runner.h"
#include "suites/table.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static enum exit_status complain(struct arena *arena, const char *problem)
{
	fprintf(stderr, PROGRAM_NAME ": %s\n", text_clean(arena, problem));
	return EXIT_BAD_USAGE;
}

static void run_checks(const struct options *options, const struct facts *facts,
		       struct results *results)
{
	const struct check *check;
	size_t total = 0;

	for (size_t i = 0; (check = check_at(i)); i++)
		total += options_select(options, check);
	for (size_t i = 0; (check = check_at(i)); i++) {
		struct check_result result;

		if (!options_select(options, check))
			continue;
		terminal_show_progress(results->count, total, check->id);
		result = check_run(check, facts, options->plan);
		results_add(results, &result);
	}
	terminal_clear_progress();
}

static enum exit_status publish(const struct options *options, const struct report *report)
{
	struct canvas canvas = {
		.out = stdout,
		.colour = terminal_wants_colour(),
		.all_checks = options->verbose,
		.all_facts = options->verbose || options->command == COMMAND_PROBE,
	};
	/* The folder comes first: a reader that closes standard output early ends this process. */
	const char *problem =
		options->output_folder ? output_folder_write(report, options->output_folder) : NULL;

	options->format->render(report, &canvas);
	return problem ? complain(report->facts->arena, problem) : report_exit_status(report);
}

static enum exit_status examine(struct arena *arena, const struct options *options)
{
	const char *problem = options->output_folder
				      ? output_folder_prepare(arena, options->output_folder)
				      : NULL;
	struct source source = source_live();
	struct results results = { 0 };
	struct facts facts;
	struct report report = {
		.facts = &facts,
		.results = &results,
		.requirements = options->requirements,
		.requirement_count = options->requirement_count,
	};
	enum exit_status status;

	if (problem)
		return complain(arena, problem);
	facts_init(&facts, arena);
	probe_machine(&source, &facts);
	run_checks(options, &facts, &results);
	report_diagnose(&report);
	status = publish(options, &report);
	results_release(&results);
	facts_release(&facts);
	return status;
}

static enum exit_status obey(struct arena *arena, const struct options *options)
{
	switch (options->command) {
	case COMMAND_HELP:
		fputs(options_help, stdout);
		return EXIT_NO_FAILURE;
	case COMMAND_VERSION:
		puts(PROGRAM_NAME " " PROGRAM_VERSION);
		return EXIT_NO_FAILURE;
	case COMMAND_LIST:
		list_checks(options, stdout);
		return EXIT_NO_FAILURE;
	default:
		return examine(arena, options);
	}
}

int main(int argc, char **argv)
{
	struct arena arena = { 0 };
	struct options options;
	const char *problem = options_parse(&arena, argc, argv, &options);
	enum exit_status status;

	/* A file size limit should give an error, like a full disk, and not a silent death. */
	signal(SIGXFSZ, SIG_IGN);
	if (problem) {
		status = complain(&arena, problem);
		fputs("Try '" PROGRAM_NAME " --help'.\n", stderr);
	} else {
		status = obey(&arena, &options);
	}
	if (fflush(stdout) || ferror(stdout))
		status = complain(&arena, arena_printf(&arena, "the output is incomplete: %s",
						       strerror(errno)));
	options_release(&options);
	arena_release(&arena);
	return (int)status;
}
