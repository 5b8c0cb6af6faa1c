# SPDX-License-Identifier: GPL-2.0
# Read stock's notices, and the output of differential.c on stock and on ours. Print each lone group
# that fares worse on ours. Then print how many were compared, and each side's sums over the crowds,
# over the shares of the groups that take turns, and over the least of those shares.
# A line is left out if stock miscounts one of its events, or if it has the event that "alone" names.

FILENAME == ARGV[1] {
	if ($2 == "violation:" && $3 == "event")
		miscounted[$4]
	next
}

FILENAME == ARGV[2] {
	stock[FNR] = $0
	next
}

function comparable(    i, code) {
	for (i = 3; i <= NF; i++) {
		code = $i
		sub(/=.*/, "", code)
		if (code == alone)
			return 0
		sub(/:p/, "", code)
		if (code in miscounted)
			return 0
	}
	return 1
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
	for (i = 3; i <= NF; i++) {
		if (theirs[i] ~ /=refused/ && $i !~ /=refused/)
			return 0
		if (theirs[i] !~ /=refused/ && $i ~ /=refused/)
			return 1
	}
	if (!theirs[2])
		return 0
	for (i = 3; i <= NF; i++) {
		if (!$2 || differs(theirs[i], $i))
			return 1
	}
	return 0
}

comparable() {
	split(stock[FNR], theirs)
	if ($1 == "crowd") {
		stock_sum += theirs[2]
		our_sum += $2
	} else if ($1 == "turns") {
		split(theirs[2] "/" $2, shares, "/")
		for (i = 1; i <= 4; i++)
			share_sums[i] += shares[i]
	} else {
		compared++
		if (is_worse())
			print "stock: " stock[FNR] "\nours:  " $0
	}
}

END { print compared + 0, stock_sum + 0, our_sum + 0, share_sums[1], share_sums[3], share_sums[2], share_sums[4] }
