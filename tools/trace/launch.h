/* SPDX-License-Identifier: GPL-2.0 */
/* Start a command, with time to set up whatever is to watch it. There is one at most. */
#ifndef XPMU_TRACE_LAUNCH_H
#define XPMU_TRACE_LAUNCH_H

#include <sys/types.h>

/* It stops before its exec, and is killed if we exit before release_command(). */
pid_t fork_command(char **argv);

/* From now on, signals that would end us are passed on to it. */
void release_command(void);

/* Die if the exec has failed. */
void check_command_ran(void);

#endif /* XPMU_TRACE_LAUNCH_H */
