/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLING_LEADERS_H
#define __PERF_SAMPLING_LEADERS_H

struct list_head;

int evsels__copy_sampling_leaders(struct list_head *list);

#endif /* __PERF_SAMPLING_LEADERS_H */
