# Prints a profile with `stacks` call stacks, each costing 1, among `functions` functions.
BEGIN {
    print "# tcgprof: format 1\nevents: Ir\nfl=(1) large.c"
    for (i = 1; i <= functions; i++)
        printf "fn=(%d) function_with_a_long_name_%d\n1 %d\n", i, i, stacks / functions
    for (i = 1; i <= stacks; i++)
        printf "# tcgprof: context %d %d %d - 1 1\n", i, i / 4, i % functions + 1
    print "# tcgprof: contexts-merged " stacks "\ntotals: " stacks
}
