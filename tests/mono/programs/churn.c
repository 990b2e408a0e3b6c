/* A library for a P/Invoke to spend time in, in a function that it does not export. */
long churn(long rounds);

static __attribute__((noinline)) long grind(long rounds)
{
    volatile long sum = 0;

    for (long i = 0; i < rounds; i++)
        sum += i;
    return sum;
}

long churn(long rounds)
{
    return grind(rounds) + 1;
}
