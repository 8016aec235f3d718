#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_LIMIT ((size_t)16 << 20)

int copy_stream(int fd, FILE *out, size_t limit)
{
	char chunk[16384];
	size_t total = 0;
	ssize_t got;

	while ((got = read(fd, chunk, sizeof(chunk))) > 0) {
		total += (size_t)got;
		if (total > limit)
			return -EFBIG;
		fwrite(chunk, 1, (size_t)got, out);
	}
	return got < 0 ? -errno : 0;
}

static __attribute__((noreturn)) void become(const char *const *arguments, int input, int output)
{
	char *const *as_exec_wants;
	sigset_t none;

	memcpy(&as_exec_wants, &arguments, sizeof(as_exec_wants));
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	setenv("LC_ALL", "C", 1);
	unsetenv("DEBUGINFOD_URLS");
	if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
	    dup2(output, STDERR_FILENO) >= 0)
		execvp(arguments[0], as_exec_wants);
	_exit(PROGRAM_NOT_FOUND);
}

int program_start(const char *const *arguments, struct program *program)
{
	int input[2], output[2], err;

	if (pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC))
		return -errno;
	*program = (struct program){ fork(), input[1], output[0] };
	if (!program->pid)
		become(arguments, input[0], output[1]);
	err = program->pid < 0 ? -errno : 0;
	close(input[0]);
	close(output[1]);
	return err;
}

const char *program_finish(struct arena *arena, struct program *program, int *exit_status)
{
	struct collector output;
	int status = 0;

	close(program->input);
	copy_stream(program->output, collector_open(&output), OUTPUT_LIMIT);
	close(program->output);
	waitpid(program->pid, &status, 0);
	*exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return collector_close(&output, arena);
}
