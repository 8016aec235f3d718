/* JUnit XML, which CI servers display. The verdicts are the suite's properties. */
#include "report/render.h"

static void put_case(FILE *out, const struct check_result *result)
{
	static const char *const elements[CHECK_STATUS_COUNT] = {
		[CHECK_FAIL] = "failure",
		[CHECK_SKIP] = "skipped",
		[CHECK_BROKEN] = "error",
		[CHECK_KNOWN] = "skipped",
	};
	const char *element = elements[result->status];

	markup(out, "    <testcase classname=\"" PROGRAM_NAME "\" name=\"$\">\n", result->id);
	if (!element)
		markup(out, "      <system-out>$</system-out>\n", result->message);
	else
		markup(out, "      <$ message=\"$$\">$$</$>\n", element,
		       result->status == CHECK_KNOWN ? "known defect: " : "", result->message,
		       result->context ? result->context : "", result->rerun ? result->rerun : "",
		       element);
	fputs("    </testcase>\n", out);
}

void render_junit(const struct report *report, const struct canvas *canvas)
{
	const struct results *results = report->results;
	size_t failures = results_count(results, CHECK_FAIL);
	FILE *out = canvas->out;

	for (size_t i = 0; i < report->requirement_count; i++)
		failures += !report->requirements[i].met;
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		"  <testsuite name=\"" PROGRAM_NAME "\" tests=\"%zu\" failures=\"%zu\" "
		"errors=\"%zu\" skipped=\"%zu\">\n    <properties>\n",
		results->count + report->requirement_count, failures,
		results_count(results, CHECK_BROKEN),
		results_count(results, CHECK_SKIP) + results_count(results, CHECK_KNOWN));
	markup(out, "      <property name=\"machine\" value=\"$\"/>\n", report->machine);
	for (enum facility facility = 0; facility < FACILITY_COUNT; facility++)
		markup(out, "      <property name=\"verdict.$\" value=\"$\"/>\n",
		       facility_id(facility),
		       verdict_status_name(report->verdicts[facility].status));
	fputs("    </properties>\n", out);

	for (size_t i = 0; i < results->count; i++)
		put_case(out, &results->items[i]);
	for (size_t i = 0; i < report->requirement_count; i++) {
		const struct requirement *requirement = &report->requirements[i];

		put_case(out, &(struct check_result){
				      .id = arena_printf(report->facts->arena, "require.%s",
							 requirement->name),
				      .status = requirement->met ? CHECK_PASS : CHECK_FAIL,
				      .message = requirement->reason,
			      });
	}
	fputs("  </testsuite>\n</testsuites>\n", out);
}
