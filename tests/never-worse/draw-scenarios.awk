# SPDX-License-Identifier: GPL-2.0
# Print "count" scenarios for the program compete, drawn with a positive "seed". The variables "groups" and
# "p_core_groups" list the groups that any CPU can take, and those that only CPU 0 can.
# "too_large" is a group that the kernel accepts, but that never fits beside the NMI watchdog.

# Not rand(), which differs from one awk to the next
function below(limit) {
	seed = seed * 16807 % 2147483647
	return int(seed / 16) % limit
}

# Deal from a shuffled deck, so that each word of the list comes once before any comes again.
function deal(list,    cards, n, i) {
	if (deck[list] == "")
		deck[list] = list
	n = split(deck[list], cards)
	i = below(n) + 1
	deck[list] = ""
	for (; n; n--) {
		if (n != i)
			deck[list] = deck[list] " " cards[n]
	}
	return cards[i]
}

# A context has one pinned group at most. Behind one that fails, stock would not try another.
function group(scope, cpu, task,    kind, context) {
	kind = deal("plain plain plain plain plain plain plain plain pinned exclusive too_large")
	if (kind == "too_large")
		return scope ":" too_large (below(3) || pinned[scope == "task" ? task : cpu]++ ? "" : ":pinned")
	context = scope == "task" ? task : cpu
	if (kind == "pinned" && pinned[context]++)
		kind = "plain"
	return scope ":" deal(cpu ? groups : groups " " p_core_groups) (kind == "plain" ? "" : ":" kind)
}

function task(habits, cpu, name, least,    words, n) {
	words = " " deal(habits) "@" cpu
	for (n = least + below(5); n; n--)
		words = words " " group(deal("cpu cpu cpu task task cgroup"), cpu, name)
	return words
}

# Each CPU has a task. In every other scenario, one of them is interrupted by a further task.
BEGIN {
	any = "busy asleep late forking ticking"
	for (i = 1; i <= count; i++) {
		split("", pinned)
		words = task(any, 0, "first", 4)
		words = words task(any, 1, "second", 4)
		if (i % 2 == 0)
			words = words task("asleep ticking", below(2), "third", 1)
		print "drawn-" i, "compete" words
	}
}
