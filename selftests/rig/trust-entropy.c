// SPDX-License-Identifier: GPL-2.0
/*
 * Tell a guest's kernel that it has enough entropy. Otherwise the first program to ask for
 * a random number, as jansson does, waits seconds for jitter that an emulated clock lacks.
 */
#include <fcntl.h>
#include <sys/ioctl.h>

#include <linux/random.h>

int main(void)
{
	int bits = 256;

	return ioctl(open("/dev/random", O_WRONLY), RNDADDTOENTCNT, &bits) != 0;
}
