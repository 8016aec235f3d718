#include "report/render.h"

#include <stdarg.h>
#include <string.h>

const struct format report_formats[] = {
	{ "text", NULL, render_text },		{ "tap", "report.tap", render_tap },
	{ "json", "report.json", render_json }, { "junit", "report.xml", render_junit },
	{ "html", "report.html", render_html }, { 0 },
};

const struct format *format_named(const char *name)
{
	for (const struct format *format = report_formats; format->name; format++)
		if (!strcmp(format->name, name))
			return format;
	return NULL;
}

static void put_escaped(FILE *out, const char *text)
{
	for (; *text; text++)
		if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
}

void markup(FILE *out, const char *pattern, ...)
{
	va_list args;

	va_start(args, pattern);
	for (; *pattern; pattern++)
		if (*pattern == '$')
			put_escaped(out, va_arg(args, const char *));
		else
			fputc(*pattern, out);
	va_end(args);
}
