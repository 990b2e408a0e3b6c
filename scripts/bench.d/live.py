"""Watches a live view, and prints a line "WHAT|FIGURE|TARGET|DETAIL" for each measure."""

import sys
import time

from screen import QUIET, Session


def watch(session, seconds):
    """Gives the share of a core that prowl took, in percent, and its memory at the end."""
    cpu, end = session.cpu_ms(), time.monotonic() + seconds
    while time.monotonic() < end:
        session.read(QUIET)
    return (session.cpu_ms() - cpu) / 10 / seconds, session.megabytes("VmRSS")


seconds, *command = sys.argv[1:]
session = Session(*command)
session.wait_for(b"Function")
shares, memory = zip(*(watch(session, int(seconds) / 6) for _ in range(6)))
session.end("qy")
print(f"% of a core in the worst sixth of {seconds} s|{max(shares):.2f}|<= 2|"
      + " ".join(f"{share:.2f}" for share in shares))
print(f"MB gained in the second half|{memory[5] - memory[2]:.1f}|flat|"
      + " ".join(f"{megabytes:.1f}" for megabytes in memory))
