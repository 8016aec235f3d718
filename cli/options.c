#include "cli/options.h"

#include "base/text.h"
#include "suites/table.h"

#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define MOST_REPEATS 10000

const char options_help[] =
	"Usage: " PROGRAM_NAME " [COMMAND] [OPTION]...\n"
	"Does hardware branch tracing work on this machine? If not, why, and what helps?\n"
	"\n"
	"Commands:\n"
	"  run               probe, record known workloads, diagnose (the default)\n"
	"  probe             facts and verdicts, without recording\n"
	"  list              every check, with its promise and what it needs\n"
	"\n"
	"Options:\n"
	"  --format FORMAT   text, tap, json, junit or html; the default is text,\n"
	"                    or tap under a test harness such as prove\n"
	"  --output-dir DIR  also write report.tap, .json, .xml and .html into DIR\n"
	"  --require LIST    exit 3 unless these work, for example pt,bts,pt.ptwrite\n"
	"  --only GLOB       run only the checks whose id matches, for example 'pt.*'\n"
	"  --skip GLOB       leave out the checks whose id matches\n"
	"  --repeat N        run each check N times, with different seeds\n"
	"  --seed N          the first seed of the workloads' patterns (default 1)\n"
	"  --dangerous       also run the checks that can crash an unfixed kernel\n"
	"  -v, --verbose     in text, also show the passed checks and all facts\n"
	"  -h, --help        show this help\n"
	"  --version         show the version\n"
	"--require, --only and --skip take lists with commas, and may be repeated.\n"
	"\n"
	"Exit status: 0 no check failed (a machine without tracing is no failure),\n"
	"1 a check failed or broke, 2 bad usage or a report could not be written,\n"
	"3 a requirement is not met.\n";

enum {
	OPT_FORMAT = 256,
	OPT_OUTPUT_DIR,
	OPT_REQUIRE,
	OPT_ONLY,
	OPT_SKIP,
	OPT_REPEAT,
	OPT_SEED,
	OPT_DANGEROUS,
	OPT_VERSION
};

static const struct option long_options[] = {
	{ "format", required_argument, NULL, OPT_FORMAT },
	{ "output-dir", required_argument, NULL, OPT_OUTPUT_DIR },
	{ "require", required_argument, NULL, OPT_REQUIRE },
	{ "only", required_argument, NULL, OPT_ONLY },
	{ "skip", required_argument, NULL, OPT_SKIP },
	{ "repeat", required_argument, NULL, OPT_REPEAT },
	{ "seed", required_argument, NULL, OPT_SEED },
	{ "dangerous", no_argument, NULL, OPT_DANGEROUS },
	{ "verbose", no_argument, NULL, 'v' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, OPT_VERSION },
	{ 0 },
};

static bool matches_any(const struct globs *globs, const char *id)
{
	for (size_t i = 0; i < globs->count; i++)
		if (!fnmatch(globs->items[i], id, 0))
			return true;
	return false;
}

bool options_select(const struct options *options, const struct check *check)
{
	if (options->command == COMMAND_PROBE && check->need != NEED_FACTS)
		return false;
	return (!options->only.count || matches_any(&options->only, check->id)) &&
	       !matches_any(&options->skip, check->id);
}

static bool selects_any(const struct options *options)
{
	const struct check *check;

	for (size_t i = 0; (check = check_at(i)); i++)
		if (options_select(options, check))
			return true;
	return false;
}

/* A mistyped --only would otherwise pass for ever without checking anything. */
static const char *add_glob(struct arena *arena, struct options *options, int option,
			    const char *glob)
{
	struct globs *globs = option == OPT_ONLY ? &options->only : &options->skip;
	struct options alone = { .only = { &glob, 1 } };

	if (option == OPT_ONLY && !selects_any(&alone))
		return arena_printf(
			arena, "no check matches '%s'; '" PROGRAM_NAME " list' shows them", glob);
	globs->items = array_grow(globs->items, globs->count, sizeof(*globs->items));
	globs->items[globs->count++] = glob;
	return NULL;
}

static const char *add_requirement(struct arena *arena, struct options *options, const char *name)
{
	struct requirement requirement;

	if (!requirement_parse(name, &requirement))
		return arena_printf(arena, "cannot require '%s'; choose from %s", name,
				    requirement_names(arena));
	for (size_t i = 0; i < options->requirement_count; i++)
		if (!strcmp(options->requirements[i].name, name))
			return NULL;
	options->requirements =
		array_grow(options->requirements, options->requirement_count, sizeof(requirement));
	options->requirements[options->requirement_count++] = requirement;
	return NULL;
}

static const char *add_list(struct arena *arena, struct options *options, int option,
			    const char *list)
{
	const char *problem;

	do {
		size_t length = strcspn(list, ",");
		const char *item = text_trim(arena, list, length);

		problem = option == OPT_REQUIRE ? add_requirement(arena, options, item)
						: add_glob(arena, options, option, item);
		list += length;
	} while (!problem && *list++);
	return problem;
}

static const char *take_number(struct arena *arena, struct run_plan *plan, int option)
{
	bool is_repeat = option == OPT_REPEAT;
	int least = is_repeat ? 1 : 0, most = is_repeat ? MOST_REPEATS : INT32_MAX;
	int64_t number;

	if (text_to_number(optarg, 10, &number) || number < least || number > most)
		return arena_printf(arena, "%s needs a number from %d to %d, not '%s'",
				    is_repeat ? "--repeat" : "--seed", least, most, optarg);
	if (is_repeat)
		plan->repeat = (unsigned int)number;
	else
		plan->seed = (uint64_t)number;
	return NULL;
}

/* @word is the last argument that getopt_long() has finished with. */
static const char *describe_bad_option(struct arena *arena, const char *word)
{
	if (!optopt)
		return arena_printf(arena, "unknown option '%s'", word);
	for (const struct option *known = long_options; known->name; known++)
		if (known->val == optopt)
			return arena_printf(arena, "option '--%s' takes no value", known->name);
	return arena_printf(arena, "unknown option '-%c'", optopt);
}

static const char *take_option(struct arena *arena, struct options *options, int option,
			       const char *word)
{
	switch (option) {
	case OPT_FORMAT:
		options->format = format_named(optarg);
		if (options->format)
			return NULL;
		return arena_printf(arena,
				    "unknown format '%s'; choose text, tap, json, junit or html",
				    optarg);
	case OPT_OUTPUT_DIR:
		options->output_folder = optarg;
		return *optarg ? NULL : "--output-dir needs the name of a folder";
	case OPT_REQUIRE:
	case OPT_ONLY:
	case OPT_SKIP:
		return add_list(arena, options, option, optarg);
	case OPT_REPEAT:
	case OPT_SEED:
		return take_number(arena, &options->plan, option);
	case OPT_DANGEROUS:
		options->plan.dangerous = true;
		return NULL;
	case 'v':
		options->verbose = true;
		return NULL;
	case ':':
		return arena_printf(arena, "option '%s' needs a value", word);
	default:
		return describe_bad_option(arena, word);
	}
}

static const char *take_command(struct arena *arena, struct options *options, char **words)
{
	static const char *const names[] = {
		[COMMAND_RUN] = "run",
		[COMMAND_PROBE] = "probe",
		[COMMAND_LIST] = "list",
		[COMMAND_HELP] = "help",
	};

	if (!words[0])
		return NULL;
	while (strcmp(words[0], names[options->command]) != 0)
		if (++options->command == ARRAY_SIZE(names))
			return arena_printf(
				arena, "unknown command '%s'; choose run, probe or list", words[0]);
	return words[1] ? arena_printf(arena, "unexpected argument '%s'", words[1]) : NULL;
}

static const char *settle(struct options *options)
{
	bool is_list = options->command == COMMAND_LIST;

	if (!options->format)
		options->format =
			format_named(getenv("HARNESS_ACTIVE") && !is_list ? "tap" : "text");
	if (is_list && options->format->render != render_text &&
	    options->format->render != render_json)
		return "list has only the formats text and json";
	if (is_list && (options->output_folder || options->requirement_count))
		return "list makes no report, so --output-dir and --require do not apply";
	return selects_any(options) ? NULL : "--only and --skip leave no check for this command";
}

const char *options_parse(struct arena *arena, int argc, char **argv, struct options *options)
{
	const char *problem = NULL;
	int option;

	*options = (struct options){ .command = COMMAND_RUN, .plan = DEFAULT_RUN_PLAN };
	while (!problem && (option = getopt_long(argc, argv, ":hv", long_options, NULL)) != -1) {
		if (option == 'h' || option == OPT_VERSION) {
			options->command = option == 'h' ? COMMAND_HELP : COMMAND_VERSION;
			return NULL;
		}
		problem = take_option(arena, options, option, argv[optind - 1]);
	}
	if (!problem)
		problem = take_command(arena, options, argv + optind);
	return problem ? problem : settle(options);
}

void options_release(struct options *options)
{
	free(options->only.items);
	free(options->skip.items);
	free(options->requirements);
}
