/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GUEST_ROOT_H
#define GUEST_ROOT_H

/* The guest's kernel panics when init exits, which shows the host this message. */
#define must(call) ({							\
	long result = (call);						\
	if (result < 0)							\
		err(1, "%s", #call);					\
	result;								\
})

void enter_host_root(const char *folder);

#endif
