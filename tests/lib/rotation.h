/* SPDX-License-Identifier: GPL-2.0 */
/* Setting the multiplexing interval of each core PMU. */
#ifndef ROTATION_H
#define ROTATION_H

#include <glob.h>

#include "model.h"

static inline void rotate_every(int ms)
{
	char text[16];
	glob_t files;

	if (glob("/sys/bus/event_source/devices/cpu*/perf_event_mux_interval_ms", 0, NULL, &files))
		errx(1, "there is no core PMU");
	snprintf(text, sizeof(text), "%d", ms);
	for (size_t i = 0; i < files.gl_pathc; i++)
		write_file(files.gl_pathv[i], text);
	globfree(&files);
}

#endif
