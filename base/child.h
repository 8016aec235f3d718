/* Runs a function in a child process, so that its crash or hang cannot take the caller along. */
#ifndef BASE_CHILD_H
#define BASE_CHILD_H

#include <stddef.h>

struct child_end {
	enum {
		CHILD_EXITED,	   /* code is the exit status: 0 if the function returned */
		CHILD_SIGNALLED,   /* code is the signal */
		CHILD_TIMED_OUT,   /* it was killed */
		CHILD_NOT_STARTED, /* code is the errno */
	} how;
	int code;
};

/*
 * The child gets a copy of @reply. What it stores there is copied back however it ends.
 * Its descriptors and mappings are gone when this returns, unless it hangs in the kernel.
 */
struct child_end child_run(void (*function)(const void *argument, void *reply),
			   const void *argument, void *reply, size_t reply_size,
			   unsigned int deadline_ms);

#endif
