// SPDX-License-Identifier: GPL-2.0
/*
 * kexec KERNEL INITRAMFS COMMAND_LINE [crash]: boot the running guest's kernel again.
 * With the last word, crash into it. That needs crashkernel=64M@256M.
 *
 * kexec_file_load() wants a relocatable kernel, so this follows the 64-bit boot
 * protocol itself, with the boot parameters that the running kernel was given.
 */
#include <asm/bootparam.h>
#include <err.h>
#include <fcntl.h>
#include <linux/kexec.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define PAGE		4096
#define SECTOR		512
#define ENTRY_64	0x200

#define ENTRY_AT	(256 << 20)
#define PARAMS_AT	(ENTRY_AT + PAGE)
#define CMDLINE_AT	(PARAMS_AT + PAGE)
#define INITRAMFS_AT	(CMDLINE_AT + PAGE)
#define KERNEL_AT	(ENTRY_AT + (16 << 20))

static struct kexec_segment segments[5];
static int nr_segments;

static void *read_file(const char *path, size_t *size)
{
	int fd = open(path, O_RDONLY);
	struct stat status;
	void *data;

	if (fstat(fd, &status))
		err(1, "%s", path);
	*size = status.st_size;
	data = malloc(*size);
	if (read(fd, data, *size) != status.st_size)
		err(1, "%s", path);
	return data;
}

static void place(const void *data, size_t size, uintptr_t address)
{
	segments[nr_segments++] = (struct kexec_segment){
		data, size, (void *)address, (size + PAGE - 1) & -PAGE
	};
}

int main(int argc, char **argv)
{
	/* The kernel has to run where the old one is, so this copies it there first. */
	struct __attribute__((packed)) {
		uint8_t mov_esi;
		uint32_t from;
		uint8_t mov_edi;
		uint32_t to;
		uint8_t mov_ecx;
		uint32_t size;
		uint8_t rep_movsb[2];
		uint8_t mov_esi_again;
		uint32_t params;
		uint8_t jmp;
		uint32_t distance;
	} entry = { 0xbe, KERNEL_AT, 0xbf, 0, 0xb9, 0, { 0xf3, 0xa4 }, 0xbe, PARAMS_AT, 0xe9 };
	bool crash = argc == 5 && !strcmp(argv[4], "crash");
	struct boot_params *params;
	struct utsname machine;
	size_t size, setup;
	char *file;

	uname(&machine);
	if (argc != 4 + crash || strcmp(machine.nodename, "perf-vm"))
		errx(1, "usage, inside perf-vm: kexec KERNEL INITRAMFS COMMAND_LINE [crash]");

	params = read_file("/sys/kernel/boot_params/data", &size);
	place(params, size, PARAMS_AT);

	file = read_file(argv[1], &size);
	setup = (params->hdr.setup_sects + 1) * SECTOR;
	place(file + setup, size - setup, KERNEL_AT);
	entry.to = params->hdr.pref_address;
	entry.size = size - setup;

	file = read_file(argv[2], &size);
	place(file, size, INITRAMFS_AT);
	params->hdr.ramdisk_image = INITRAMFS_AT;
	params->hdr.ramdisk_size = size;

	place(argv[3], strlen(argv[3]) + 1, CMDLINE_AT);
	params->hdr.cmd_line_ptr = CMDLINE_AT;

	entry.distance = params->hdr.pref_address + ENTRY_64 - (ENTRY_AT + sizeof(entry));
	place(&entry, sizeof(entry), ENTRY_AT);

	if (syscall(SYS_kexec_load, ENTRY_AT, nr_segments, segments, crash ? KEXEC_ON_CRASH : 0))
		err(1, "cannot load %s", argv[1]);
	sync();
	if (crash)
		dprintf(open("/proc/sysrq-trigger", O_WRONLY), "c");
	else
		reboot(RB_KEXEC);
	err(1, "cannot start %s", argv[1]);
}
