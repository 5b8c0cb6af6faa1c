/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _X86_EVENTS_AMD_NB_EVENTS_H
#define _X86_EVENTS_AMD_NB_EVENTS_H

#include <linux/sysfs.h>

/* For pmu::attr_update. It adds nothing on other families. */
extern const struct attribute_group *amd_f15h_nb_attr_update[];

#endif /* _X86_EVENTS_AMD_NB_EVENTS_H */
