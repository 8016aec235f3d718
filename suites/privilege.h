#ifndef SUITES_PRIVILEGE_H
#define SUITES_PRIVILEGE_H

#include "suites/check.h"

/* Gives up every capability, so that root's check meets the rules for ordinary users. */
void privilege_drop(struct check_ctx *ctx);

#endif
