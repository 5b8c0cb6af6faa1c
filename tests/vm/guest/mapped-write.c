// SPDX-License-Identifier: GPL-2.0
/* mapped-write FILE: write a line through a shared mapping, and end without unmapping it. */
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	static const char line[] = "mapped\n";
	int fd = open(argv[1], O_RDWR | O_CREAT, 0644);
	char *data;

	if (fd < 0 || ftruncate(fd, strlen(line)))
		err(1, "%s", argv[1]);
	data = mmap(NULL, strlen(line), PROT_WRITE, MAP_SHARED, fd, 0);
	if (data == MAP_FAILED)
		err(1, "cannot map %s", argv[1]);
	close(fd);
	memcpy(data, line, strlen(line));
	return 0;
}
