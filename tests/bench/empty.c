/* Does nothing, which leaves the cost of starting and stopping. */
int main(void)
{
    return 0;
}
