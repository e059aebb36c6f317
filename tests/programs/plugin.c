/* A shared library with one function, -DNAME, that calls nothing and loops as often as it is told.
 */
#ifndef NAME
#define NAME plugin
#endif

int NAME(int passes)
{
    volatile int sum = 0;

    for (int i = 0; i < passes; i++) {
        sum += i;
    }
    return sum;
}
