#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "report/render.h"
#include "suites/runner.h"

enum command {
	COMMAND_RUN,
	COMMAND_PROBE,
	COMMAND_LIST,
	COMMAND_HELP,
	COMMAND_VERSION,
};

struct globs {
	const char **items;
	size_t count;
};

struct options {
	enum command command;
	const struct format *format;
	const char *output_folder; /* may be NULL */
	bool verbose;
	struct run_plan plan;
	struct globs only, skip;
	struct requirement *requirements;
	size_t requirement_count;
};

/* Returns NULL, or what is wrong with the arguments. Call options_release() either way. */
const char *options_parse(struct arena *arena, int argc, char **argv, struct options *options);
void options_release(struct options *options);

bool options_select(const struct options *options, const struct check *check);

extern const char options_help[];

#endif
