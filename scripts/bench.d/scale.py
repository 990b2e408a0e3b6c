"""Writes a generated profile. Usage: scale.py SHAPE COUNT, where SHAPE is a function below."""

import random
import sys


def name(number):
    return f"Shop.Part{number % 997}.Class{number // 20}.Method{number}"


def wide(count):
    """Folded stacks of one caller and one callee each."""
    for leaf in range(count):
        yield f"main;f{leaf} 1\n"


def functions(count):
    """Folded stacks in no order, each of which ends in a function of its own."""
    callers = count // 100
    for leaf in random.sample(range(count), count):
        caller = leaf % callers
        yield f"main;{name(caller // 10)};{name(caller)};{name(leaf)} {random.randint(1, 1000)}\n"


def callgrind(count):
    """Each function calls the next four that have no caller yet."""
    own = [random.randint(1, 1000) for _ in range(count)]
    total = own[:]
    for callee in range(count - 1, 0, -1):
        total[(callee - 1) // 4] += total[callee]
    yield f"events: Ir\nfl=(1) shop.c\nfn=(0) {name(0)}\n"
    for caller in range(count):
        yield f"fn=({caller})\n{random.randint(1, 5000)} {own[caller]}\n"
        for callee in range(4 * caller + 1, min(4 * caller + 5, count)):
            yield f"cfn=({callee}) {name(callee)}\ncalls={random.randint(1, 9)} 1\n+1 {total[callee]}\n"


def stacks(count, order=list.sort):
    """Folded stacks, sorted as tools write them, each one call deeper than another, among 5,000 functions."""
    names = [name(number) for number in range(5000)]
    known = ["main"]
    for _ in range(count):
        known.append(f"{random.choice(known)};{random.choice(names)}")
    order(known)
    for stack in known:
        yield f"{stack} {random.randint(1, 1000)}\n"


def shuffled(count):
    """The same in no order, so that a line shares little with the one before."""
    return stacks(count, random.shuffle)


random.seed(1)
shapes = {shape.__name__: shape for shape in (wide, functions, callgrind, stacks, shuffled)}
sys.stdout.writelines(shapes[sys.argv[1]](int(sys.argv[2])))
