# Prints a Callgrind file with more functions than a table has room for. "wrapper" has the least self
# cost and the largest inclusive cost, "tiny" has neither, and two functions are named "twin".
BEGIN {
    print "version: 1\nevents: Ir\nfl=many.c"
    for (i = 1; i <= 1200; i++)
        printf "fn=f%d\n1 %d\n", i, 100 + i
    print "fn=tiny\n1 2\nfn=wrapper\n1 1"
    print "cfn=f1200\ncalls=1 1\n1 1300\ncfn=f1199\ncalls=1 1\n1 1299\ncfn=f1198\ncalls=1 1\n1 1298"
    print "ob=/a.so\nfl=a.c\nfn=twin\n1 3000\nob=/b.so\nfl=b.c\nfn=twin\n1 2000"
}
