# SPDX-License-Identifier: GPL-2.0
# Compare what run-scenarios has printed on stock and on ours. Each try of a scenario is a line
# "scenario NAME", and then a line "KIND VALUE SUBJECT" for each figure.
#
# Both sides are judged by their medians. The tolerance is how far stock's worst try falls short of
# stock's own median, plus the resolution of that kind of figure. Each figure gets a line that begins with
# "worse" or "fine". If "suspects" names a file of such lines, only the figures in it are judged.

BEGIN {
	# Times its sign, a higher figure is a worse one.
	sign["share"] = -1;	points["share"] = 2
	sign["error"] = 1;	points["error"] = 2
	sign["cost"] = 1;	fraction["cost"] = 0.02
	sign["total"] = -1

	while (suspects && (getline line <suspects) > 0)
		suspected[substr(line, 7, index(line, ": stock") - 7)]
}

{ side = FILENAME == ARGV[1] ? "stock" : "ours" }

$1 == "scenario" {
	scenario = $2
	figures[scenario] += 0
	next
}

!($1 in sign) || $2 !~ /^[0-9]+(\.[0-9]+)?$/ || NF < 3 {
	print FILENAME " has a line that is no figure: " $0 >"/dev/stderr"
	exit 2
}

{
	figure = scenario " " $1 " of " substr($0, length($1 $2) + 3)
	if (side == "stock" && !((side, figure) in count)) {
		order[++total] = figure
		figures[scenario]++
	}
	insert(side SUBSEP figure, sign[$1] * $2)
}

# Keep the values of each list in order, from the best to the worst.
function insert(list, value,    i) {
	for (i = ++count[list]; i > 1 && values[list, i - 1] > value; i--)
		values[list, i] = values[list, i - 1]
	values[list, i] = value
}

function median(list) {
	return values[list, int(count[list] / 2) + 1]
}

function abs(value) {
	return value < 0 ? -value : value + 0
}

function judge(figure,    words, stock, ours, tolerance) {
	split(figure, words)
	stock = "stock" SUBSEP figure
	ours = "ours" SUBSEP figure
	if (count[ours] < count[stock])
		return sprintf("worse %s: stock has it %d times, ours %d", figure, count[stock], count[ours])

	tolerance = values[stock, count[stock]] - median(stock)
	tolerance += points[words[2]] + fraction[words[2]] * abs(median(stock))
	return sprintf("%s %s: stock %.10g, ours %.10g, tolerance %.1f",
		       median(ours) > median(stock) + tolerance ? "worse" : "fine",
		       figure, abs(median(stock)), abs(median(ours)), tolerance)
}

END {
	for (scenario in figures) {
		if (!figures[scenario])
			print "worse " scenario " figures: stock has none to compare with"
	}
	for (i = 1; i <= total; i++) {
		if (!suspects || order[i] in suspected)
			print judge(order[i])
	}
}
