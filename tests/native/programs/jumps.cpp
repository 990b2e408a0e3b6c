// Leaves calls by longjmp and by exceptions, and then goes on calling.
#include <csetjmp>

#include "spin.h"

static jmp_buf target;
static volatile int sink;

extern "C" {

KEPT void jumper()
{
    longjmp(target, 1);
}

KEPT void toward_jump()
{
    jumper();
    sink = 1;
}

KEPT void thrower()
{
    throw 1;
}

KEPT void toward_throw()
{
    thrower();
    sink = 1;
}

// Its frame is larger than those of the calls that were left.
KEPT void afterwards()
{
    volatile char room[600];

    room[0] = 1;
    sink = room[0];
}

KEPT void jump_often()
{
    for (volatile int i = 0; i < 100; i = i + 1) {
        if (!setjmp(target))
            toward_jump();
        if (i % 2)
            afterwards();
    }
    if (!setjmp(target))
        toward_jump();
    spin(50);
}

KEPT void throw_often()
{
    for (int i = 0; i < 100; i++) {
        try {
            toward_throw();
        } catch (int) {
        }
        if (i % 2)
            afterwards();
    }
}

// The outermost of several calls catches, and returns at once.
KEPT void nested(int depth)
{
    if (depth == 3)
        throw 1;
    try {
        nested(depth + 1);
    } catch (long) {
    }
}

KEPT void catch_nested()
{
    try {
        nested(0);
    } catch (int) {
    }
}

static inline int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
}

int main()
{
    jump_often();
    throw_often();
    catch_nested();
    sink = fibonacci(sink + 14);
}
