# SPDX-License-Identifier: GPL-2.0-or-later
i386_system_ss.add(when: 'CONFIG_TCG', if_true: files(
  'acr.c',
  'amd.c',
  'arch-pebs.c',
  'branch.c',
  'cache.c',
  'count.c',
  'events.c',
  'intel.c',
  'lbr.c',
  'merge.c',
  'models.c',
  'northbridge.c',
  'pebs.c',
  'pmu.c',
  'topdown.c',
))
