/* The tests know these line numbers. */
static volatile int sink;

static inline __attribute__((always_inline)) void inner(void)
{
    __asm__ volatile(".globl mark\nmark: nop");
}

static inline __attribute__((always_inline)) void middle(void)
{
    inner();
}

int main(void)
{
    sink = 1;
    middle();
    return 0;
}
