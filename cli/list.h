#ifndef CLI_LIST_H
#define CLI_LIST_H

#include "cli/options.h"

/* Prints the selected checks, as text or JSON. */
void list_checks(const struct options *options, FILE *out);

#endif
