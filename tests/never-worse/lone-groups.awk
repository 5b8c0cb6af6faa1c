# SPDX-License-Identifier: GPL-2.0
# Read stock's notices, and the output of lone-groups on stock and on ours. Print each group that fares
# worse on ours. Its line begins with "miscounted" if the model has seen stock put one of its events on a
# counter that cannot count it, and with "worse" if not.

FILENAME == ARGV[1] {
	if ($2 == "violation:" && $3 == "event")
		miscounted[$4]
	next
}

FILENAME == ARGV[2] {
	stock[FNR] = $0
	next
}

function is_miscounted(    i, code) {
	for (i = 2; i <= NF; i++) {
		code = $i
		sub(/[:=].*/, "", code)
		if (code in miscounted)
			return 1
	}
	return 0
}

function count(event) {
	sub(/.*=/, "", event)
	return event + 0
}

# Instructions, branches, loads, stores and floating-point operations are exact. For the other events,
# the two kernels' system calls leave other things in the caches and the predictor.
function differs(a, b,    gap) {
	gap = count(a) - count(b)
	return (gap < 0 ? -gap : gap) > (a ~ /^r([0-9a-f]*(c0|c4|03)|8[12]d0)[:=]/ ? 0 : 100)
}

# Once ours has accepted a member that stock refused, the two groups are no longer the same.
function is_worse(    i) {
	for (i = 2; i <= NF; i++) {
		if (theirs[i] ~ /=refused/ && $i !~ /=refused/)
			return 0
		if (theirs[i] !~ /=refused/ && $i ~ /=refused/)
			return 1
	}
	if (!theirs[1])
		return 0
	for (i = 2; i <= NF; i++) {
		if (!$1 || differs(theirs[i], $i))
			return 1
	}
	return 0
}

{
	split(stock[FNR], theirs)
	if (is_worse())
		print (is_miscounted() ? "miscounted" : "worse"), "group " FNR ": stock " stock[FNR] ", ours " $0
}
