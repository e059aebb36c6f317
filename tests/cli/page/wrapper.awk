# Prints the profile of a build in which main calls work, or with `wraps`, of one in which a new
# wrapper of 30 instructions stands between them, and work costs 10 more.
BEGIN {
    work = wraps ? 910 : 900
    print "# tcgprof: format 1\nevents: Ir\n# tcgprof: setup program build " (wraps ? "2222" : "1111")
    print "ob=(1) /bin/prog\nfl=(1) prog.c\nfn=(1) main\n1 100"
    if (wraps)
        print "cfn=(3) wrapper\ncalls=10 3\n1 940\nfn=(3)\n3 30"
    print "cfn=(2) work\ncalls=10 2\n1 " work "\nfn=(2)\n2 " work
    print "# tcgprof: context 1 0 1 - 1 100"
    if (wraps)
        print "# tcgprof: context 2 1 3 - 10 30"
    print "# tcgprof: context " (wraps ? "3 2" : "2 1") " 2 - 10 " work
    print "totals: " (wraps ? 1040 : 1000)
}
