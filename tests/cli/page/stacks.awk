# Prints a profile with `stacks` call stacks, each costing 1, among `functions` functions. The first
# function, "everywhere", has a fifth of the stacks, and so a large cost in small pieces.
BEGIN {
    for (i = 1; i <= stacks; i++)
        cost[owner[i] = i % 5 ? 2 + n++ % (functions - 1) : 1]++
    print "# tcgprof: format 1\nevents: Ir\nfl=(1) large.c"
    for (i = 1; i <= functions; i++)
        printf "fn=(%d) %s\n1 %d\n", i, (i > 1 ? "function_with_a_long_name_" i : "everywhere"), cost[i]
    for (i = 1; i <= stacks; i++) {
        parent = int(i / 4)
        printf "# tcgprof: context %d %d %d - 1 1\n", i, parent - (parent && parent % 5 == 0), owner[i]
    }
    print "# tcgprof: contexts-merged " stacks "\ntotals: " stacks
}
