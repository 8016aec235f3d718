/* Whether the installed gdb could show PTWRITE payloads. It is asked only where there are any. */
#include "probes/prober.h"

#include <string.h>

static const char *ask(struct prober *prober, struct fact *fact, const char *const *arguments)
{
	const char *output;
	int err = prober->source->run(prober->source, prober->arena, fact->id, arguments, &output);

	if (err)
		fact_set_error(fact, err);
	return err ? NULL : output;
}

/* By feature, not by version: the remote packet came with the support. */
static void probe_ptwrite_support(struct prober *prober)
{
	static const char *const command[] = { "gdb", "-nx", "-batch", "-ex", "help show remote",
					       NULL };
	struct fact *fact = prober_fact(prober, FACT_GDB_PTWRITE, "gdb's help show remote");
	const char *help = ask(prober, fact, command);

	if (help)
		fact_set_bool(fact, strstr(help, "ptwrite"));
}

static void probe_libipt(struct prober *prober)
{
	static const char *const command[] = { "env", "LD_TRACE_LOADED_OBJECTS=1", "gdb",
					       "--version", NULL };
	static const char soname[] = "libipt.so.";
	struct fact *fact = prober_fact(prober, FACT_GDB_LIBIPT, "the libraries that gdb loads");
	const char *libraries = ask(prober, fact, command);
	const char *found = libraries ? strstr(libraries, soname) : NULL;

	if (found) {
		found += strlen(soname);
		fact_parse_number(
			prober, fact,
			arena_printf(prober->arena, "%.*s", (int)strcspn(found, ". \n"), found),
			10);
	} else if (libraries) {
		fact->state = FACT_ABSENT;
	}
}

void probe_gdb(struct prober *prober)
{
	if (!facts_find(prober->facts, "pt.caps.ptwrite")->number)
		return;
	probe_ptwrite_support(prober);
	probe_libipt(prober);
}
