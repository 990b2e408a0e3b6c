"""Browses a log, and prints a line "WHAT|FIGURE|TARGET|DETAIL" for each measure."""

import os
import statistics
import sys
import time

from screen import QUIET, Session


def report_bytes(what, answers, target):
    counts = [answer[0] for answer in answers]
    print(f"bytes for {what}|{statistics.mean(counts):.0f}|<= {target}|at most {max(counts)}; "
          f"{sum(count > target for count in counts)} of {len(counts)} above the target")


def report_time(what, answers, target):
    wall, cpu = (max(answer[i] for answer in answers) for i in (1, 2))
    print(f"slowest {what}, ms|{wall:.1f}|<= {target}|{cpu:.1f} ms of CPU")


def measure_browsing(prowl, log):
    session = Session(prowl, log)
    session.wait_for(b"Function")
    print(f"first rows of a log that is loading, ms|{(time.monotonic() - session.started) * 1000:.0f}|<= 100|")
    # The recent list is written once the load is over.
    while not os.path.exists("prowl/history"):
        session.read(QUIET)
    session.press("")

    report_bytes("a whole screen", [session.press("\x0c")], 3000)
    session.press("g")
    report_bytes("a move", [session.press("j") for _ in range(10)], 200)
    session.press("1gE" + "j" * 20)
    report_bytes("a scrolled line", [session.press("j") for _ in range(100)], 400)
    print(f"bytes in two idle seconds|{len(session.read(2))}|0|")

    session.press("gCH")
    moves = []
    for tab in "1234567":
        session.press(tab)
        moves += [session.press(key) for key in "jjlkh"]
    report_time("redraw after a key, over seven panes", moves, 16)
    session.press("1gHkk")
    report_time("transform", [session.press(key) for key in "fumuduiucuss"], 100)
    print(f"peak memory after all that, MB|{session.megabytes('VmHWM'):.0f}|<= 150|")
    session.end("q")


measure_browsing(*sys.argv[1:])
