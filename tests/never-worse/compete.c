// SPDX-License-Identifier: GPL-2.0
/*
 * compete WORD...: let groups compete for the counters while tasks do known work. For each group
 * it prints its share of the time, and the largest error of its scaled counts, both in percent.
 *
 *   HABIT@CPU                 a task on that CPU, with one of the habits of habits.h. It preempts
 *                             the tasks before it.
 *   SCOPE:MEMBER+...[:FLAG]   a group for the latest task. SCOPE is "task", "cgroup" for a cgroup
 *                             of that task alone, or "cpu". FLAG is "pinned", "exclusive" or
 *                             "unshared".
 *
 * A MEMBER is an event of known-work.h, or N of them as in "3xloads", but no more than there are
 * general counters. "fill" is as many branches as the group can take. The number in $TRY decides
 * when the tasks wake.
 */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "habits.h"
#include "open-event.h"

#define MOST_TASKS	8
#define MOST_GROUPS	32
#define MOST_MEMBERS	16

static struct task {
	const char *word;
	int cpu;
	pid_t pid;
	char cgroup[64];
	/* A software event, which always runs. Stock loses enabled time of others in children. */
	int clock;
	uint64_t clock_at_start, time;
} tasks[MOST_TASKS];

static struct group {
	const char *word;
	struct task *task;
	bool whole_cpu, inherited;
	int size;
	struct member {
		const struct known_event *event;
		int fd;
		struct reading first, last;
	} members[MOST_MEMBERS];
	uint64_t turns;
} groups[MOST_GROUPS];

static int nr_tasks, nr_groups;

static struct {
	int64_t start;
	uint64_t turns[MOST_TASKS];
} *shared;

/* The fair class would choose between two tasks by chance. */
static void set_priority(int priority)
{
	const struct sched_param param = { .sched_priority = priority };

	if (sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "sched_setscheduler");
}

/* The task stops itself, and is ready for the start when it is continued. */
static void add_task(const char *word)
{
	char *cpu = strdup(word);
	habit_t *habit = find_habit(strsep(&cpu, "@"));
	struct task *task = &tasks[nr_tasks];
	uint64_t task_seed = random_bits();

	if (nr_tasks == MOST_TASKS)
		errx(2, "too many tasks");
	*task = (struct task){ word, atoi(cpu), fork() };
	if (task->pid < 0)
		err(1, "fork");
	if (!task->pid) {
		setpgid(0, 0);
		pin(task->cpu);
		set_priority(1 + nr_tasks);
		random_state = task_seed;
		raise(SIGSTOP);
		sleep_until(shared->start + TICK / 4);
		habit(shared->start, &shared->turns[nr_tasks]);
	}
	waitpid(task->pid, NULL, WUNTRACED);
	task->clock = open_event_on((struct perf_event_attr){
		.type		= PERF_TYPE_SOFTWARE,
		.config		= PERF_COUNT_SW_DUMMY,
		.inherit	= 1,
		.read_format	= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	}, task->pid, -1, -1);
	nr_tasks++;
}

static int open_cgroup(struct task *task)
{
	char procs[96], pid[16];

	snprintf(task->cgroup, sizeof(task->cgroup), "/sys/fs/cgroup/task%d", task->pid);
	snprintf(procs, sizeof(procs), "%s/cgroup.procs", task->cgroup);
	snprintf(pid, sizeof(pid), "%d", task->pid);
	mkdir(task->cgroup, 0755);
	write_file(procs, pid);
	return open(task->cgroup, O_RDONLY);
}

/* Returns whether the kernel has accepted it. */
static bool add_member(struct group *group, const char *scope, const char *name, const char *flag)
{
	const struct known_event *event = find_known_event(name);
	struct task *task = group->task;
	struct perf_event_attr attr = known_attr(event, task->cpu);
	int fd, leader = group->size ? group->members[0].fd : -1;

	if (group->size == MOST_MEMBERS)
		errx(2, "too many members");
	if (!group->size) {
		attr.disabled = 1;
		attr.pinned = !strcmp(flag, "pinned");
		attr.exclusive = !strcmp(flag, "exclusive");
	}
	if (!strcmp(flag, "unshared"))
		attr = unshared(attr);
	attr.inherit = group->inherited;
	if (attr.inherit)
		fd = try_event(attr, task->pid, -1, leader);
	else if (group->whole_cpu)
		fd = try_event(attr, -1, task->cpu, leader);
	else if (!strcmp(scope, "cgroup"))
		fd = try_cgroup_event(attr, open_cgroup(task), task->cpu, leader);
	else
		errx(2, "no scope is named '%s'", scope);

	if (fd >= 0)
		group->members[group->size++] = (struct member){ event, fd };
	return fd >= 0;
}

static void add_group(const char *word)
{
	char *flag = strdup(word), *scope = strsep(&flag, ":"), *members = strsep(&flag, ":");
	struct group *group = &groups[nr_groups];

	if (!members || !nr_tasks || nr_groups++ == MOST_GROUPS)
		errx(2, "cannot use '%s' here", word);
	*group = (struct group){
		word, &tasks[nr_tasks - 1], !strcmp(scope, "cpu"), !strcmp(scope, "task")
	};
	while (members) {
		char *name = strsep(&members, "+");
		int times = at_most_the_general_counters(atoi(name) ?: 1);

		if (atoi(name))
			name += strspn(name, "0123456789x");
		if (!strcmp(name, "fill")) {
			while (add_member(group, scope, "branches", flag ?: ""))
				;
			continue;
		}
		while (times--) {
			if (!add_member(group, scope, name, flag ?: ""))
				err(1, "%s of %s", name, word);
		}
	}
}

/*
 * Each group is enabled in a tick of its own. However fast the kernel is, the groups
 * have then been through the same rotations when the tasks start.
 */
static void start(void)
{
	int64_t time = next_tick() + TICK / 2;

	shared->start = time + (nr_groups + 2) * TICK + TICK / 2;
	for (int i = 0; i < nr_tasks; i++)
		kill(tasks[i].pid, SIGCONT);
	for (int i = 0; i < nr_groups; i++) {
		sleep_until(time += TICK);
		ioctl(groups[i].members[0].fd, PERF_EVENT_IOC_ENABLE, 0);
	}
	sleep_until(time + TICK);
	for (int i = 0; i < nr_tasks; i++)
		tasks[i].clock_at_start = take_reading(tasks[i].clock).running;
	for (struct group *group = groups; group < groups + nr_groups; group++) {
		for (int i = 0; i < group->size; i++)
			group->members[i].first = take_reading(group->members[i].fd);
	}
}

/* The tasks are frozen first, so that all groups are read after the same work. */
static void finish(void)
{
	for (int i = 0; i < nr_tasks; i++)
		kill(-tasks[i].pid, SIGSTOP);
	for (int i = 0; i < nr_tasks; i++)
		tasks[i].time = take_reading(tasks[i].clock).running - tasks[i].clock_at_start;
	for (struct group *group = groups; group < groups + nr_groups; group++) {
		for (int i = 0; i < group->size; i++)
			group->members[i].last = take_reading(group->members[i].fd);
		for (struct task *task = tasks; task < tasks + nr_tasks; task++) {
			if (group->whole_cpu ? task->cpu == group->task->cpu : task == group->task)
				group->turns += shared->turns[task - tasks];
		}
	}
	for (int i = 0; i < nr_tasks; i++)
		kill(-tasks[i].pid, SIGKILL);
	while (wait(NULL) > 0)
		;
	for (int i = 0; i < nr_tasks; i++)
		rmdir(tasks[i].cgroup);
}

/* A cgroup's group can be on for just a part of each switch, which a faster kernel shortens. */
static bool saw_only_switches(const struct group *group, const struct member *member)
{
	return !group->whole_cpu && member->event->per_turn &&
	       member->last.count == member->first.count;
}

static double share_of(const struct group *group, const struct member *member)
{
	uint64_t enabled = member->last.enabled - member->first.enabled;

	if (member->last.running <= member->first.running || saw_only_switches(group, member))
		return 0;
	if (group->inherited)
		enabled = group->task->time;
	return (double)(member->last.running - member->first.running) / enabled;
}

/* A group that never ran has missed all of the work. */
static double error_of(const struct group *group)
{
	double worst = 0;

	for (const struct member *m = group->members; m < group->members + group->size; m++) {
		double share = share_of(group, m);
		double scaled = share ? (m->last.count - m->first.count) / share : 0;

		if (m->event->per_turn)
			worst = fmax(worst, fabs(scaled / group->turns / m->event->per_turn - 1));
	}
	return worst;
}

static void print_figure(const char *kind, double value, const struct group *group)
{
	printf("%s %.2f group %td, %s of %s\n", kind, 100 * value, group - groups + 1, group->word,
	       group->task->word);
}

int main(int argc, char **argv)
{
	int ticks = getenv("TICKS") ? atoi(getenv("TICKS")) : TICKS;

	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	random_state = atoi(getenv("TRY") ?: "1");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pin(0);
	for (int i = 1; i < argc; i++) {
		if (strchr(argv[i], '@'))
			add_task(argv[i]);
		else
			add_group(argv[i]);
	}

	set_priority(1 + nr_tasks);
	start();
	sleep_until(shared->start + ticks * TICK + TICK / 4);
	finish();
	for (struct group *group = groups; group < groups + nr_groups; group++) {
		print_figure("share", share_of(group, &group->members[0]), group);
		print_figure("error", error_of(group), group);
	}
	return 0;
}
