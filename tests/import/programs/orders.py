"""Calls of known number: through the standard library, recursive, and in a cycle."""
import json


def price(item):
    return len(json.dumps(item))


def even(left):
    return left == 0 or odd(left - 1)


def odd(left):
    return left != 0 and even(left - 1)


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


sorted(({"größe": size} for size in range(50)), key=price)
even(40)
fib(10)
