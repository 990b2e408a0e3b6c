// Allocates with each kind of new, and keeps some.
#include <cstdlib>
#include <new>

#include "spin.h"

struct alignas(64) Aligned {
    char bytes[64];
};

void *volatile block;

extern "C" KEPT void churn()
{
    for (int i = 0; i < 100; i++) {
        delete[] static_cast<char *>(block = new char[1000]);
        delete static_cast<long *>(block = new (std::nothrow) long);
        delete static_cast<Aligned *>(block = new Aligned);
        free(block = malloc(28));
    }
}

extern "C" KEPT void leak()
{
    block = new char[5000];
}

int main()
{
    churn();
    try {
        block = ::operator new(static_cast<size_t>(-1) / 4);
    } catch (const std::bad_alloc &) {
        leak();
    }
}
