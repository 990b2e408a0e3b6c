/* Keeps a hundred blocks of 64 bytes, and frees a hundred larger ones. */
#include <stdlib.h>

enum { BLOCKS = 100 };

static void *volatile kept[BLOCKS], *volatile passing;

static void keep(int index)
{
    kept[index] = malloc(64);
}

static void churn(void)
{
    passing = malloc(1000);
    free(passing);
}

int main(void)
{
    for (int i = 0; i < BLOCKS; i++) {
        keep(i);
        churn();
    }
    return 0;
}
