#include "probes/facts.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void facts_init(struct facts *facts, struct arena *arena)
{
	static const char *const ids[FACT_COUNT] = { "",
#define X(name, id) id,
						     FOR_EACH_FACT(X)
#undef X
	};

	*facts = (struct facts){ .arena = arena };
	for (size_t i = 0; i < FACT_COUNT; i++)
		facts->fixed[i].id = ids[i];
}

void facts_release(struct facts *facts)
{
	free(facts->extra);
}

struct fact *facts_add(struct facts *facts, const char *id)
{
	struct fact *fact = arena_adopt(facts->arena, calloc(1, sizeof(*fact)));

	fact->id = text_clean(facts->arena, id);
	facts->extra = array_grow(facts->extra, facts->extra_count, sizeof(struct fact *));
	facts->extra[facts->extra_count++] = fact;
	return fact;
}

const struct fact *facts_next(const struct facts *facts, size_t *cursor)
{
	while (*cursor < FACT_COUNT + facts->extra_count) {
		size_t at = (*cursor)++;
		const struct fact *fact =
			at < FACT_COUNT ? &facts->fixed[at] : facts->extra[at - FACT_COUNT];

		if (fact->origin)
			return fact;
	}
	return NULL;
}

const struct fact *facts_find(const struct facts *facts, const char *id_format, ...)
{
	const struct fact *fact;
	char id[128];
	va_list args;

	va_start(args, id_format);
	vsnprintf(id, sizeof(id), id_format, args);
	va_end(args);

	for (size_t cursor = 0; (fact = facts_next(facts, &cursor));)
		if (!strcmp(fact->id, id))
			return fact;
	return &facts->fixed[FACT_NONE];
}

bool fact_known(const struct facts *facts, enum fact_id id)
{
	return facts->fixed[id].state == FACT_PRESENT;
}

bool fact_true(const struct facts *facts, enum fact_id id)
{
	return fact_known(facts, id) && facts->fixed[id].number;
}

bool fact_false(const struct facts *facts, enum fact_id id)
{
	return fact_known(facts, id) && !facts->fixed[id].number;
}

bool fact_at_least(const struct facts *facts, enum fact_id id, int64_t least)
{
	return fact_known(facts, id) && facts->fixed[id].number >= least;
}

bool fact_is(const struct facts *facts, enum fact_id id, const char *text)
{
	return fact_known(facts, id) && !strcmp(facts->fixed[id].text, text);
}

int fact_failure(const struct facts *facts, enum fact_id id)
{
	return fact_false(facts, id) ? facts->fixed[id].error : 0;
}

const char *fact_text_or(const struct facts *facts, enum fact_id id, const char *otherwise)
{
	return fact_known(facts, id) ? facts->fixed[id].text : otherwise;
}

const char *fact_state_name(enum fact_state state)
{
	static const char *const names[] = {
		[FACT_NOT_CAPTURED] = "not-captured",
		[FACT_PRESENT] = "present",
		[FACT_ABSENT] = "absent",
		[FACT_DENIED] = "denied",
		[FACT_MALFORMED] = "malformed",
	};

	return names[state];
}

const char *fact_value_text(struct arena *arena, const struct fact *fact)
{
	if (fact->state != FACT_PRESENT)
		return fact_state_name(fact->state);
	switch (fact->type) {
	case FACT_BOOL:
		return fact->number ? "yes" : "no";
	case FACT_NUMBER:
		return arena_printf(arena, "%" PRId64, fact->number);
	case FACT_HEX:
		return arena_printf(arena, "0x%" PRIx64, (uint64_t)fact->number);
	default:
		return *fact->text ? fact->text : "none";
	}
}

const char *fact_describe(struct arena *arena, const struct fact *fact)
{
	const char *text = fact_value_text(arena, fact);

	if (fact->error && fact->state != FACT_ABSENT)
		text = arena_printf(arena, "%s: %s", text, strerror(fact->error));
	return fact->note ? arena_printf(arena, "%s (%s)", text, fact->note) : text;
}
