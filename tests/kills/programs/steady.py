"""See kill_rounds.py."""
import os
import time


def say(*words):
    print(*words, flush=True)
    with open("said", "a") as said:
        print(*words, file=said)


def grow(depth):
    return 1 if depth < 2 else (grow(depth - 1) * 3 + grow(depth - 2)) % 1000003


total = first = grow(20)
say("ready", first)
while total == first and not os.path.exists("stop"):
    total = grow(20)
    time.sleep(0.002)
say("done", total)
