// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "descriptors.h"

/* At most, a method's trial has a pagemap and reads maps and smaps, and one more is to spare. */
#define FOR_BRIEF_USES	4
/* These are the output, the command's pipe, idle's two files, a pagemap and a userfaultfd. */
#define LEAST_TO_KEEP	6

static struct rlimit inherited;
/* The kernel gives out the lowest free number, and those from this one on are for brief uses. */
static int first_spare;

u64 descriptor_limit(void)
{
	struct rlimit limit = {};

	getrlimit(RLIMIT_NOFILE, &limit);
	return limit.rlim_cur;
}

void die_of_descriptors(unsigned int needed, const char *what)
{
	die("out of file descriptors: it takes %u %s, and the limit is %llu; raise ulimit -n",
	    needed, what, descriptor_limit());
}

/* The highest number from which @count descriptors are free, or -1. */
static int last_free(int count)
{
	int fd = (int)descriptor_limit();

	while (count && --fd >= 0)
		count -= fcntl(fd, F_GETFD) < 0;
	return fd;
}

void prepare_descriptors(void)
{
	getrlimit(RLIMIT_NOFILE, &inherited);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ inherited.rlim_max, inherited.rlim_max });

	if (last_free(FOR_BRIEF_USES + LEAST_TO_KEEP) < 0)
		die_of_descriptors(FOR_BRIEF_USES + LEAST_TO_KEEP, "free ones");
	first_spare = last_free(FOR_BRIEF_USES);
}

void restore_descriptor_limit(pid_t child)
{
	if (prlimit(child, RLIMIT_NOFILE, &inherited, NULL))
		die("cannot set the command's limit on file descriptors: %s", strerror(errno));
}

bool may_keep_descriptor(int fd)
{
	return fd < first_spare;
}

int keep_descriptor(int fd)
{
	if (may_keep_descriptor(fd))
		return fd;

	close(fd);
	errno = EMFILE;
	return -1;
}
