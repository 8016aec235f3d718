/*
 * confine [nobody] [userns] [no-memlock] [seccomp-eperm | seccomp-kill] -- PROGRAM [ARGUMENT]...
 * Runs a program with fewer rights. Exits 125 if that cannot be set up.
 */
#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534
#define CANNOT_CONFINE 125

static int filter_perf(uint32_t action)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, action),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(code), code };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static int become_namespace_root(void)
{
	uid_t outside = geteuid();
	FILE *map;

	/* After a change of user, /proc/self belongs to root until the process is dumpable. */
	if (prctl(PR_SET_DUMPABLE, 1) || unshare(CLONE_NEWUSER))
		return -1;
	map = fopen("/proc/self/uid_map", "w");
	if (!map)
		return -1;
	fprintf(map, "0 %u 1\n", outside);
	return fclose(map);
}

static int apply(const char *word)
{
	if (!strcmp(word, "nobody"))
		return setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY);
	if (!strcmp(word, "userns"))
		return become_namespace_root();
	if (!strcmp(word, "no-memlock"))
		return setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, 0 });
	if (!strcmp(word, "seccomp-eperm"))
		return filter_perf(SECCOMP_RET_ERRNO | EPERM);
	if (!strcmp(word, "seccomp-kill"))
		return filter_perf(SECCOMP_RET_KILL_PROCESS);
	errno = EINVAL;
	return -1;
}

int main(int argc, char **argv)
{
	int separator = 1, program;

	while (separator < argc && strcmp(argv[separator], "--") != 0)
		separator++;
	if (separator + 1 >= argc)
		return CANNOT_CONFINE;
	/* Opened first: nobody may be unable to reach the build folder. */
	program = open(argv[separator + 1], O_RDONLY | O_CLOEXEC);
	for (int i = 1; i < separator; i++)
		if (apply(argv[i])) {
			perror(argv[i]);
			return CANNOT_CONFINE;
		}
	fexecve(program, argv + separator + 1, environ);
	perror(argv[separator + 1]);
	return CANNOT_CONFINE;
}
