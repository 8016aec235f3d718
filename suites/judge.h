#ifndef SUITES_JUDGE_H
#define SUITES_JUDGE_H

#include "suites/recording.h"

/*
 * Decodes the recording and ends the check. It passes if every decoded branch is the right one and
 * none is missing that the ring must still hold.
 */
void judge_recording(struct recording *recording) CHECK_ENDING;

#endif
