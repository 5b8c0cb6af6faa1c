// SPDX-License-Identifier: GPL-2.0
/* The guest's view of the host's files. */
#include <err.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest-root.h"

#define NINE_P	"trans=virtio,version=9p2000.L,msize=512000,access=any,"

static void mount_at(const char *source, const char *target, const char *type,
		     unsigned long flags, const char *options)
{
	mkdir(target, 0755);
	if (mount(source, target, type, flags, options))
		err(1, "cannot mount %s on %s", source, target);
}

/* The host has the path, unless it lies in one of the guest's own file systems. */
static void make_parents(const char *path)
{
	char *parent = strdupa(path);

	for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(parent, 0755);
	}
}

/* Programs need a writable /tmp. The host's files there show through. */
static void mount_tmp(void)
{
	mount_at("tmpfs", "/scratch", "tmpfs", 0, NULL);
	must(mkdir("/scratch/work", 0755));
	must(mkdir("/scratch/upper", 0));
	must(chmod("/scratch/upper", 01777));
	mount_at("overlay", "/host/tmp", "overlay", 0,
		 "lowerdir=/host/tmp,upperdir=/scratch/upper,workdir=/scratch/work");
}

static void mount_kernel_file_systems(void)
{
	mount_at("proc", "/proc", "proc", 0, NULL);
	mount_at("sysfs", "/sys", "sysfs", 0, NULL);
	mount_at("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
	mount_at("tracefs", "/sys/kernel/tracing", "tracefs", 0, NULL);
	mount_at("devtmpfs", "/dev", "devtmpfs", 0, NULL);
	mount_at("devpts", "/dev/pts", "devpts", 0, NULL);
	mount_at("tmpfs", "/dev/shm", "tmpfs", 0, NULL);
	must(symlink("/proc/self/fd", "/dev/fd"));
	must(symlink("/proc/self/fd/0", "/dev/stdin"));
	must(symlink("/proc/self/fd/1", "/dev/stdout"));
	must(symlink("/proc/self/fd/2", "/dev/stderr"));
}

/* Make the host's root ours, read-only but for @folder, and go to @folder. */
void enter_host_root(const char *folder)
{
	bool is_root = !strcmp(folder, "/");

	if (is_root) {
		mount_at("folder", "/host", "9p", 0, NINE_P "cache=mmap");
	} else {
		mount_at("root", "/host", "9p", MS_RDONLY, NINE_P "cache=loose");
		mount_tmp();
	}
	must(chdir("/host"));
	must(mount(".", "/", NULL, MS_MOVE, NULL));
	must(chroot("."));
	mount_kernel_file_systems();
	if (!is_root) {
		make_parents(folder);
		mount_at("folder", folder, "9p", 0, NINE_P "cache=mmap");
	}
	must(chdir(folder));
}
