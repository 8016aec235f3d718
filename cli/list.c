#include "cli/list.h"

#include "suites/table.h"

#include <jansson.h>

void list_checks(const struct options *options, FILE *out)
{
	bool as_json = options->format->render == render_json;
	json_t *checks = json_array();
	json_t *root = memory_check(
		json_pack("{s:i, s:o}", "format", JSON_FORMAT_VERSION, "checks", checks));
	const struct check *check;

	for (size_t i = 0; (check = check_at(i)); i++) {
		if (!options_select(options, check))
			continue;
		if (as_json)
			json_array_append_new(
				checks, json_pack("{s:s, s:s, s:[s]}", "id", check->id, "promise",
						  check->promise, "needs", need_name(check->need)));
		else
			fprintf(out, "%-29s %-12s %s\n", check->id, need_name(check->need),
				check->promise);
	}
	if (as_json) {
		json_dumpf(root, out, JSON_INDENT(2));
		fputc('\n', out);
	}
	json_decref(root);
}
