// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <sys/stat.h>

#include "descriptors.h"
#include "files.h"

static void *files;

/* The device is not compared: overlayfs and btrfs give another to stat() than to /proc. */
static int open_if_elf(const char *path, u64 inode)
{
	struct stat64 status;
	int fd;

	if (stat64(path, &status) || !S_ISREG(status.st_mode) || status.st_ino != inode)
		return -1;

	fd = open64(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0 || is_elf(fd))
		return fd;
	close(fd);
	return -1;
}

/* The process may have another root, may be gone, or may be running a deleted file. */
static int open_mapped_file(pid_t process, const struct area *area)
{
	char path[PATH_MAX + 32];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/root%s", process, area->name);
	fd = open_if_elf(path, area->inode);
	if (fd < 0)
		fd = open_if_elf(area->name, area->inode);

	snprintf(path, sizeof(path), "/proc/%d/exe", process);
	return fd < 0 ? open_if_elf(path, area->inode) : fd;
}

static int by_inode(const void *one, const void *other)
{
	const struct file *a = one, *b = other;

	return order(a->device, b->device) ?: order(a->inode, b->inode);
}

/* Processes have the better claim on descriptors, and symbols can be read early. */
static void close_if_scarce(struct file *file)
{
	if (file->fd < 0)
		return;

	if ((u64)file->fd < descriptor_limit() / 2 && may_keep_descriptor(file->fd))
		return;

	image_of(file);
	close(file->fd);
	file->fd = -1;
}

struct file *file_of(pid_t process, const struct area *area)
{
	const struct file key = { area->device, area->inode };
	struct file **known, *file;

	if (!area->inode || area->shared)
		return NULL;

	known = tfind(&key, &files, by_inode);
	if (known)
		return *known;

	file = allocated(malloc(sizeof(*file)));
	*file = (struct file){ area->device, area->inode, open_mapped_file(process, area) };
	close_if_scarce(file);
	allocated(tsearch(file, &files, by_inode));
	return file;
}

const struct image *image_of(struct file *file)
{
	if (!file || (file->fd < 0 && !file->is_read))
		return NULL;
	if (!file->is_read)
		read_image(file->fd, &file->image);
	file->is_read = true;
	return &file->image;
}
