/*
 * diagnose_folder FOLDER FORMAT [require NAME | result ID STATUS SYMPTOM MESSAGE]...
 * Probes a composed machine, adds the given check results, and reports and exits as the product.
 * diagnose_folder --rules lists the rules' ids.
 */
#include "base/text.h"
#include "probes/probe.h"
#include "report/render.h"
#include "suites/runner.h"
#include "suites/table.h"
#include "tests/support/folder_source.h"

#include <stdlib.h>
#include <string.h>

static struct check_result given_result(struct arena *arena, char **words)
{
	static const char *const symptoms[] = { "none", "not-recorded", "suspended",
						"wrong-trace" };
	struct check_result result = { .id = words[0], .message = text_clean(arena, words[3]) };
	const struct check *check = check_at(0);

	for (size_t i = 1; strcmp(check->id, words[0]) != 0; i++)
		check = check_at(i);
	result.promise = check->promise;
	result.facility = need_facility(check->need);
	while (strcmp(check_status_name(result.status), words[1]) != 0)
		result.status++;
	while (strcmp(symptoms[result.symptom], words[2]) != 0)
		result.symptom++;
	return result;
}

static int list_rules(void)
{
	const struct rule *const tables[] = { hardware_rules, access_rules, outcome_rules,
					      note_rules };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct rule *rule = tables[i]; rule->id; rule++)
			puts(rule->id);
	return 0;
}

int main(int argc, char **argv)
{
	struct arena arena = { 0 };
	struct folder_source folder = folder_source_at(&arena, argv[1]);
	struct requirement requirements[8];
	struct results results = { 0 };
	struct facts facts;
	struct report report = { .facts = &facts,
				 .results = &results,
				 .requirements = requirements };
	int status;

	if (argc < 3)
		return list_rules();
	facts_init(&facts, &arena);
	probe_machine(&folder.source, &facts);
	for (const struct check *check = probe_checks; check->id; check++) {
		struct check_result result = check_run(check, &facts, CHECK_DEADLINE_MS);

		results_add(&results, &result);
	}
	for (char **word = argv + 3; *word; word += 2) {
		struct check_result result;

		if (!strcmp(*word, "require")) {
			requirement_parse(word[1], &requirements[report.requirement_count++]);
			continue;
		}
		result = given_result(&arena, word + 1);
		results_add(&results, &result);
		word += 3;
	}
	report_diagnose(&report);
	format_named(argv[2])->render(&report, &(struct canvas){ stdout, false, true, true });
	status = (int)report_exit_status(&report);
	results_release(&results);
	facts_release(&facts);
	arena_release(&arena);
	return status;
}
