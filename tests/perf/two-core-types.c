// SPDX-License-Identifier: GPL-2.0
/*
 * two-core-types [threads|wait]: run 20 million instructions on CPU 0 and 80 million on CPU 1.
 * With "threads", each part has a thread. With "wait", it begins after a byte of input.
 */
#include <pthread.h>

#include "model.h"

static void *run_part(void *cpu)
{
	pin(cpu ? 1 : 0);
	straight_loop((cpu ? 80000000 : 20000000) / STRAIGHT_INSNS, NULL);
	return NULL;
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";
	pthread_t thread;

	if (!strcmp(mode, "wait"))
		getchar();

	if (strcmp(mode, "threads")) {
		run_part(NULL);
		run_part(&thread);
		return 0;
	}
	pthread_create(&thread, NULL, run_part, &thread);
	run_part(NULL);
	pthread_join(thread, NULL);
	return 0;
}
