# Prints the least and the most of each of soak.sh's samples by interval, and fails if one grows. The
# first three intervals warm up, and the last three are held against the three before them. A leak
# raises the least, which is what the daemon keeps at rest. That is taken from the last interval
# alone, so that a late leak shows, except for the database, whose log comes and goes. The mean depends
# on the work in hand, so it may double.
BEGIN {
    columns = split("memory/kB descriptors threads processes scratch-files database/kB", name)
    split("1.1 1 1 1 1 1.25", allowed)
}

function note(period, column, value) {
    if (!((period, column) in least) || value < least[period, column])
        least[period, column] = value
    if (value > most[period, column] + 0)
        most[period, column] = value
    sum[period, column] += value
    count[period, column]++
}

function mean(period, column) {
    return sum[period, column] / count[period, column]
}

{
    intervals = $1
    for (c = 1; c <= columns; c++) {
        note($1, c, $(c + 1))
        note($1 <= 3 ? "warm-up" : $1 <= 6 ? "before" : "after", c, $(c + 1))
    }
}

function range(period, column) {
    return sprintf("%d-%d", least[period, column], most[period, column])
}

END {
    printf "%6s", "minute"
    for (c = 1; c <= columns; c++)
        printf " %14s", name[c]
    for (i = 1; i <= intervals; i++) {
        printf "\n%6.1f", i * interval_s / 60
        for (c = 1; c <= columns; c++)
            printf " %14s", range(i, c)
    }
    print ""
    for (c = 1; c <= columns; c++) {
        if (least[c < columns ? intervals : "after", c] > least["before", c] * allowed[c] ||
            mean("after", c) > mean("before", c) * 2) {
            print name[c], "grew from", range("before", c), "to", range("after", c) ", ending with",
                range(intervals, c)
            grew = 1
        }
    }
    exit grew
}
