"""Drives prowl on an 80x24 pty, and prints a line "WHAT|FIGURE|TARGET|DETAIL" for each measure."""

import contextlib
import fcntl
import os
import pty
import select
import statistics
import struct
import sys
import termios
import time

QUIET = 0.15  # seconds without output, while prowl sleeps, that end an answer
LIVE_SECONDS = 10


class Session:
    def __init__(self, *command):
        self.started = time.monotonic()
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
            os.environ.update(TERM="xterm-256color", LC_ALL="C.UTF-8")
            os.environ.update(XDG_STATE_HOME=os.getcwd(), XDG_CONFIG_HOME=os.getcwd())
            os.execv(command[0], command)

    def read(self, timeout):
        return os.read(self.fd, 1 << 16) if select.select([self.fd], [], [], timeout)[0] else b""

    def wait_for(self, text):
        output = b""
        while text not in output:
            output += self.read(None)

    def end(self, keys):
        os.write(self.fd, keys.encode())
        with contextlib.suppress(OSError):
            while self.read(None):
                pass
        os.waitpid(self.pid, 0)

    def proc(self, name):
        with open(f"/proc/{self.pid}/{name}") as file:
            return file.read()

    def cpu_ms(self):
        return int(self.proc("schedstat").split()[0]) / 1e6

    def press(self, keys):
        """The answer's bytes, the milliseconds until its last one, and those of CPU time."""
        count, cpu = 0, self.cpu_ms()
        sent = last = time.monotonic()
        os.write(self.fd, keys.encode())
        while (data := self.read(QUIET)) or ") S " not in self.proc("stat"):
            if data:
                count, last = count + len(data), time.monotonic()
        return count, (last - sent) * 1000, self.cpu_ms() - cpu


def report_bytes(what, answers, target):
    counts = [answer[0] for answer in answers]
    print(f"bytes for {what}|{statistics.mean(counts):.0f}|{target}|at most {max(counts)}")


def report_time(what, answers, target):
    wall, cpu = (max(answer[i] for answer in answers) for i in (1, 2))
    print(f"slowest {what}, ms|{wall:.1f}|{target}|{cpu:.1f} ms of CPU")


def measure_browsing(prowl, log):
    session = Session(prowl, log)
    session.wait_for(b"Function")
    print(f"first rows of a log that is loading, ms|{(time.monotonic() - session.started) * 1000:.0f}|100|")
    # The recent list is written once the load is over.
    while not os.path.exists("prowl/history"):
        session.read(QUIET)
    session.press("")

    report_bytes("a whole screen", [session.press("\x0c")], 3000)
    session.press("g")
    report_bytes("a move", [session.press("j") for _ in range(10)], 200)
    session.press("1gE" + "j" * 20)
    report_bytes("a scrolled line", [session.press("j") for _ in range(20)], 400)
    print(f"bytes in two idle seconds|{len(session.read(2))}|0|")

    session.press("gCH")
    moves = []
    for tab in "1234567":
        session.press(tab)
        moves += [session.press(key) for key in "jjlkh"]
    report_time("redraw after a key, over seven panes", moves, 16)
    session.press("1gHkk")
    report_time("transform", [session.press(key) for key in "fumuduiucuss"], 100)
    session.end("q")


def measure_live_view(prowl):
    session = Session(prowl, "run", "--", sys.executable, "-c", "while True: str(list(range(99)))")
    session.wait_for(b"Function")
    cpu, start = session.cpu_ms(), time.monotonic()
    while time.monotonic() < start + LIVE_SECONDS:
        session.read(QUIET)
    share = (session.cpu_ms() - cpu) / 10 / LIVE_SECONDS
    print(f"a live view, % of a core|{share:.2f}|2|sampling python3 for {LIVE_SECONDS} s")
    session.end("qy")


measure_browsing(*sys.argv[1:])
measure_live_view(sys.argv[1])
