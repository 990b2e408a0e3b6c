/* Four tellers who hold the bank's one lock while the ledger is written. See docs/waiting.md. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { TELLERS = 4, CUSTOMERS = 20, LEDGER_MICROSECONDS = 25000 };

static pthread_mutex_t vault = PTHREAD_MUTEX_INITIALIZER;
static long balance;

static void write_to_ledger(void)
{
    usleep(LEDGER_MICROSECONDS);
}

static void deposit(long amount)
{
    pthread_mutex_lock(&vault);
    balance += amount;
    write_to_ledger();
    pthread_mutex_unlock(&vault);
}

static void *serve(void *unused)
{
    for (int customer = 0; customer < CUSTOMERS; customer++) {
        deposit(customer);
        usleep(1000); /* until the next one steps up */
    }
    return unused;
}

int main(void)
{
    pthread_t tellers[TELLERS];

    for (int i = 0; i < TELLERS; i++)
        pthread_create(&tellers[i], NULL, serve, NULL);
    for (int i = 0; i < TELLERS; i++)
        pthread_join(tellers[i], NULL);
    printf("%ld\n", balance);
    return 0;
}
