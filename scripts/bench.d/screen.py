"""Runs prowl on an 80x24 pty."""

import contextlib
import fcntl
import os
import pty
import select
import struct
import termios
import time

QUIET = 0.15  # seconds without output, while prowl sleeps, that end an answer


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

    def megabytes(self, field):
        """VmRSS is what it holds now, and VmHWM the most that it has held."""
        return int(self.proc("status").split(field + ":")[1].split()[0]) * 1024 / 1e6

    def press(self, keys):
        """The answer's bytes, the milliseconds until its last one, and those of CPU time."""
        count, cpu = 0, self.cpu_ms()
        sent = last = time.monotonic()
        os.write(self.fd, keys.encode())
        while (data := self.read(QUIET)) or ") S " not in self.proc("stat"):
            if data:
                count, last = count + len(data), time.monotonic()
        return count, (last - sent) * 1000, self.cpu_ms() - cpu
