# SPDX-License-Identifier: GPL-2.0
# Reads the logs of tests, for the lines that "shows" writes.

$1 == "# evidence" {
	if (!($2 in nr_cases))
		features[++nr_features] = $2
	if ($4 == "stock" && !(($2, $3, "stock") in result))
		cases[$2, ++nr_cases[$2]] = $3
	# Where a case runs on several machines, a pass does not hide a failure.
	if (!(($2, $3, $4) in result) || result[$2, $3, $4] == "passes")
		result[$2, $3, $4] = $5
}

# The part of the text that fits a column. What is left of it goes to "rest".
function head(text, end) {
	end = length(text)
	if (end > width) {
		for (end = width; end > 0 && substr(text, end + 1, 1) != " "; end--)
			;
		end = end ? end : width
	}
	rest = substr(text, end + 1)
	sub(/^ +/, "", rest)
	return substr(text, 1, end)
}

function row(name, stock, patched, line) {
	do {
		line = sprintf("%-" width "s  ", head(name)); name = rest
		line = line sprintf("%-" width "s  ", head(stock)); stock = rest
		line = line head(patched); patched = rest
		sub(/ +$/, "", line)
		print line
	} while (name stock patched != "")
}

END {
	print "\nAll guests are emulated."
	for (i = 1; i <= nr_features; i++) {
		feature = features[i]
		print ""
		row("== " feature, "stock", "patched")
		for (j = 1; j <= nr_cases[feature]; j++) {
			name = cases[feature, j]
			row(name, result[feature, name, "stock"], result[feature, name, "patched"])
		}
	}
}
