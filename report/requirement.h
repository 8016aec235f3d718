/* What --require asks for: a facility, or one of PT's capabilities. */
#ifndef REPORT_REQUIREMENT_H
#define REPORT_REQUIREMENT_H

#include "report/verdict.h"

struct requirement {
	const char *name;
	const char *capability; /* a file in caps/, or NULL */
	enum facility facility;
	bool met;
	const char *reason;
};

/* Keeps @name. Returns false if it names nothing. */
bool requirement_parse(const char *name, struct requirement *requirement);
/* Every valid name, for a message. */
const char *requirement_names(struct arena *arena);

void requirement_judge(struct requirement *requirement, const struct facts *facts,
		       const struct results *results, const struct verdict *verdict);

#endif
