"""heavy takes three times as long as light. Usage: split.py SECONDS [fork|mixed|ending]"""
import os
import sys
import time
import zlib


def heavy(x):
    for i in range(3000): x = (x * 31 + i) % 1000003
    return x


def light(x):
    for i in range(1000): x = (x * 31 + i) % 1000003
    return x


def work(seconds):
    while time.process_time() < seconds:
        for _ in range(50):
            light(heavy(1))


def größe(data):
    for _ in range(8):
        zlib.compress(data)


def nap():
    time.sleep(0.4)


def mixed():
    größe(os.urandom(1 << 21))
    nap()


def ending():
    end = time.process_time() + 0.2
    while time.process_time() < end:
        light(heavy(1))


if "fork" in sys.argv and os.fork():
    os.wait()
elif "mixed" in sys.argv:
    mixed()
else:
    print("ready", flush=True)
    work(float(sys.argv[1]))
    if "ending" in sys.argv:
        ending()
