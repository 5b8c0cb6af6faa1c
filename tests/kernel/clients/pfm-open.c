// SPDX-License-Identifier: GPL-2.0
/*
 * Open every event and unit mask that libpfm4 knows on this CPU, as libpfm4
 * encodes it: to count, to sample precisely, and to do that exclusively.
 * Prints those that open.
 */
#include <err.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

static void try_open(const pfm_pmu_info_t *pmu, const char *event, const char *umask)
{
	static const char * const uses[] = {
		"", ":period=1000000:precise=1", ":period=1000000:precise=1:excl=1",
	};

	for (unsigned int i = 0; i < sizeof(uses) / sizeof(*uses); i++) {
		struct perf_event_attr attr = { .size = sizeof(attr) };
		pfm_perf_encode_arg_t encoding = { .size = sizeof(encoding), .attr = &attr };
		int uncore = pmu->type == PFM_PMU_TYPE_UNCORE, fd;
		char name[256];

		snprintf(name, sizeof(name), "%s::%s%s%s%s", pmu->name, event, *umask ? ":" : "",
			 umask, uses[i]);
		if (pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &encoding))
			continue;
		fd = perf_event_open(&attr, uncore ? -1 : 0, uncore ? 0 : -1, -1, 0);
		if (fd < 0)
			continue;
		puts(name);
		close(fd);
	}
}

static void try_event(const pfm_pmu_info_t *pmu, int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };

	if (pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event))
		errx(1, "%s has no event %d", pmu->name, index);
	try_open(pmu, event.name, "");

	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t term = { .size = sizeof(term) };

		if (!pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT_EXT, &term) &&
		    term.type == PFM_ATTR_UMASK)
			try_open(pmu, event.name, term.name);
	}
}

int main(void)
{
	if (pfm_initialize())
		errx(1, "libpfm4 does not start");

	for (int id = 0; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) || !pmu.is_present)
			continue;
		for (int index = pmu.first_event; index >= 0; index = pfm_get_event_next(index))
			try_event(&pmu, index);
	}
	return 0;
}
