#!/usr/bin/env python3
"""Kills prowl, the keeper or the program at a random moment of a recording, and checks that the
program neither hangs nor says anything else, that the log opens, and that nothing outlasts the next
recording. Only its own descendants are ever signalled.

Usage: kill_rounds.py PROWL FIRST-SEED ROUNDS [RECORDER[:WAY[:VICTIM[:early|late]]]...]

Each program says "ready SUM", repeats that work until there is a file named stop, and says
"done SUM", on its standard output and in a file named said.
"""
import ctypes
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[2]
PATIENCE = 40
PR_SET_CHILD_SUBREAPER = 36

# `span` is how many seconds it takes until all of the recorder is at work.
Runtime = namedtuple("Runtime", "build command span")
RUNTIMES = {
    "native": Runtime(f"cc -O2 -g -pthread -o steady '{HERE}/steady.c'", "{}/steady", 0.5),
    "mono": Runtime(f"mcs -out:Steady.exe '{HERE}/Steady.cs'", "mono {}/Steady.exe", 0.8),
    "dotnet": Runtime(f"'{SOURCE}/scripts/csc' Steady.dll '{HERE}/Steady.cs'",
                      "dotnet {}/Steady.dll", 1),
    "java": Runtime(f"java -m jdk.compiler/com.sun.tools.javac.Main -d . '{HERE}/Steady.java'",
                    "java -cp {} Steady", 3),
    "node": Runtime(f"cp '{HERE}/steady.js' .", "node {}/steady.js", 0.6),
    "python": Runtime(f"cp '{HERE}/steady.py' .", "python3 {}/steady.py", 0.5),
}

Recorder = namedtuple("Recorder", "runtime modes attaches has_perf", defaults=(False, True))
RECORDERS = {
    "perf": Recorder("native", "sample", attaches=True),
    "waits": Recorder("native", "sample", has_perf=False),
    "native-alloc": Recorder("native", "alloc"),
    "native-calls": Recorder("native", "calls"),
    "mono-sample": Recorder("mono", "sample", attaches=True),
    **{f"mono-{mode}": Recorder("mono", mode) for mode in ("calls", "alloc", "heap", "lifetime")},
    **{f"dotnet-{mode}": Recorder("dotnet", mode, attaches=mode != "calls")
       for mode in ("sample", "calls", "alloc", "heap", "lifetime")},
    "java": Recorder("java", "sample,alloc", attaches=True),
    "node": Recorder("node", "sample", attaches=True),
    "python": Recorder("python", "sample", attaches=True),
}

WAYS = {"record": ["record"], "record-keep": ["record", "--keep"], "run": ["run"],
        "run-keep": ["run", "--keep"], "attach": ["attach"]}

# What a runtime leaves when a signal ends it, with or without prowl.
RUNTIMES_OWN = re.compile(r"/(clr-debug-pipe-|dotnet-diagnostic-|hsperfdata_|CASESENSITIVE|mono\.\d+$)")


class Fault(Exception):
    pass


def await_that(condition, fault):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise Fault(fault() if callable(fault) else fault)
        time.sleep(0.005)


def text_of(path):
    with suppress(OSError):
        return Path(path).read_text(errors="replace")
    return ""


def threads_of(pid):
    with suppress(OSError):
        return [f"/proc/{pid}/task/{tid}" for tid in os.listdir(f"/proc/{pid}/task")]
    return []


def is_alive(pid):
    return any(re.search(r"State:\t[^ZX]", text_of(f"{thread}/status")) for thread in threads_of(pid))


def descendants(pid):
    """As the reaper of orphans, this process stays the ancestor of all that it starts."""
    children = [int(child) for thread in threads_of(pid)
                for child in text_of(f"{thread}/children").split()]
    return children + [further for child in children for further in descendants(child)]


def living():
    return {pid: text_of(f"/proc/{pid}/comm").strip()
            for pid in descendants(os.getpid()) if is_alive(pid)}


def send(pid, number):
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def shared_files():
    return {path for folder in ("/tmp", "/dev/shm") for pattern in ("*", "hsperfdata_*/*")
            for path in Path(folder).glob(pattern)}


def drain(terminal):
    with suppress(OSError):
        while os.read(terminal, 1 << 16):
            pass
    os.close(terminal)


class Round:
    def __init__(self, prowl, built, seed, name, way=None, victim=None, moment=None):
        self.prowl, self.built, self.recorder = prowl, built, RECORDERS[name]
        self.runtime = RUNTIMES[self.recorder.runtime]
        dice = random.Random(f"{seed} {name}")
        self.way = way or dice.choice([*WAYS][:-1] + ["attach"] * 3 * self.recorder.attaches)
        self.victim = victim or dice.choice(["prowl", "program"] + ["keeper"] * ("run" in self.way))
        self.moment = moment or dice.choice(["early", "late"])
        self.title = f"{seed} 1 {name}:{self.way}:{self.victim}:{self.moment}"  # repeats the round
        self.dice = random.Random(self.title)
        self.folder = Path(tempfile.mkdtemp(dir=built))
        self.log = self.folder / "logs/log.prowl"
        self.command = self.runtime.command.format(built).split()
        self.pids, self.started, self.files_before = set(), [], shared_files()
        for part in ("logs", "tmp", "work", "home"):
            (self.folder / part).mkdir()
        self.environment = {**os.environ, "TERM": "xterm", "TMPDIR": f"{self.folder}/tmp",
                            **dict.fromkeys(("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"),
                                            f"{self.folder}/home")}

    def start(self, command, terminal=None):
        with open(self.folder / "out", "a") as out, open(self.folder / "err", "a") as err:
            process = subprocess.Popen(["setsid", *["--ctty"] * bool(terminal), *command],
                                       cwd=self.folder / "work", env=self.environment,
                                       stdin=terminal or subprocess.DEVNULL, stdout=terminal or out,
                                       stderr=terminal or err)
        self.started.append(process)
        self.pids.add(process.pid)
        return process

    def said(self):
        return text_of(self.folder / "work/said")

    def find(self, role):
        processes = living()
        self.pids.update(processes)
        for pid, name in processes.items():
            if (name == "prowl-keeper" if role == "keeper" else not name.startswith("prowl")
                    and self.built in text_of(f"/proc/{pid}/cmdline") and pid != self.controller.pid):
                return pid
        return None

    def begin(self):
        command = [self.prowl, *WAYS[self.way], "--mode", self.recorder.modes, "-o", self.log]
        if not self.recorder.has_perf:
            command.insert(0, f"{self.built}/deny_perf")
        if self.dice.random() < 0.3:
            self.next_recording(self.log)
        if self.way == "attach":
            program = self.start(self.command)
            await_that(self.said, "the program never got ready")
            self.controller = self.start([*command, "-q", str(program.pid)])
        elif "run" in self.way:
            ours, theirs = pty.openpty()
            self.controller = self.start([*command, "--", *self.command], theirs)
            os.close(theirs)
            threading.Thread(target=drain, args=(ours,), daemon=True).start()
        else:
            self.controller = self.start([*command, "-q", "--", *self.command])

    def await_moment(self):
        """Early ones crowd the start, where most happens. Some late ones fall in a switch."""
        if self.moment == "early":
            time.sleep(self.runtime.span * self.dice.random() ** 4)
            return
        await_that(lambda: self.said() and self.log.exists(), "the recording never began")
        time.sleep(self.runtime.span * self.dice.uniform(0.2, 1.2))
        for number in (signal.SIGUSR2, signal.SIGUSR1)[:self.dice.randrange(3)]:
            if "run" not in self.way and self.catches(number):
                self.controller.send_signal(number)
                time.sleep(0.3 * self.dice.random() ** 4)

    def catches(self, number):
        status = text_of(f"/proc/{self.controller.pid}/status")
        return any(int(mask, 16) >> number - 1 & 1
                   for mask in re.findall(r"Sig(?:Cgt|Blk):\t(\w+)", status))

    def strike(self):
        if self.victim == "prowl":
            self.find("program")
            self.controller.kill()
        else:
            await_that(lambda: self.find(self.victim), f"no {self.victim} came")
            send(self.find(self.victim), signal.SIGKILL)
        if "run" in self.way and self.victim != "prowl":
            time.sleep(0.3 * self.dice.random())
            self.controller.send_signal(signal.SIGHUP)
        await_that(lambda: self.controller.poll() is not None, "prowl hangs")
        if self.victim != "prowl" and "run" not in self.way and \
                self.controller.returncode not in (0, 1, 128 + signal.SIGKILL):
            raise Fault(f"prowl ended with status {self.controller.returncode}")

    def next_recording(self, log):
        self.start([self.prowl, "record", "-q", "-o", log, "true"]).wait(PATIENCE)

    def leftovers(self):
        """Other programs use /tmp too, so there only what bears one of our pids counts."""
        ours = re.compile(rf"(?<![\dA-Z])({'|'.join(map(str, self.pids))})(?![\da-zA-Z])")
        found = [path for path in shared_files() - self.files_before if ours.search(path.name)]
        found += [path for part in ("tmp", "work", "logs") for path in (self.folder / part).iterdir()]
        return [path for path in found if path.name not in ("said", "stop", self.log.name)]

    def sessions(self, pid):
        """What a runtime still records, with nobody to read it. .NET's first such thread only listens."""
        return [str(chunk) for chunk in Path("/tmp").glob(f"*_{pid}/*.jfr")] + \
               [thread for thread in threads_of(pid) if "EventPipe" in text_of(f"{thread}/comm")][1:]

    def check_survivor(self):
        if self.way == "run-keep" and not self.find("program"):
            await_that(lambda: self.find("program") or not living(), "the keeper hangs")
        pid = self.find("program")
        if not pid and (self.way == "attach" or self.said()):
            raise Fault("the program has died")
        if pid:
            await_that(self.said, "the program never got ready")
            self.next_recording(self.folder / "next.prowl")
            await_that(lambda: not self.sessions(pid), lambda: f"still on: {self.sessions(pid)}")
        return pid

    def check_output(self, expected, is_whole):
        outputs = [self.said()] + [text_of(self.folder / "out")] * ("run" not in self.way)
        for output in outputs:
            if output != expected and (is_whole or not expected.startswith(output)):
                raise Fault(f"the program said {output!r}")
        noise = [line for line in text_of(self.folder / "err").splitlines()
                 if not line.startswith("prowl")]
        if noise:
            raise Fault(f"the program complained: {noise}")

    def check_log(self):
        if not self.log.exists() or not self.log.stat().st_size:
            if self.said() and self.way != "attach":
                raise Fault("there is no log")
            return
        report = subprocess.run([self.prowl, "report", self.log, "--view", "summary"], text=True,
                                env=self.environment, capture_output=True, timeout=PATIENCE)
        if report.returncode:
            raise Fault(f"the log does not open: {report.stderr}")

    def play(self, expected):
        self.begin()
        self.await_moment()
        self.strike()
        survives = self.victim == "prowl" and self.way not in ("record", "run") and \
            self.check_survivor()
        if survives or (self.victim == "keeper" and "keep" in self.way):
            (self.folder / "work/stop").touch()
        await_that(lambda: not living(), lambda: f"these hang: {living()}")
        self.check_output(expected, survives)
        self.next_recording(self.folder / "next.prowl")
        self.check_log()
        left = [str(path) for path in self.leftovers() if not RUNTIMES_OWN.search(str(path))]
        if left:
            raise Fault(f"left behind: {left}")

    def clear(self):
        while processes := living():
            for pid in processes:
                send(pid, signal.SIGKILL)
            time.sleep(0.01)
        for process in self.started:
            process.wait()
        with suppress(ChildProcessError):
            while True:
                os.wait()
        for path in self.leftovers():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.rmtree(self.folder)


def build(runtime, folder):
    """Returns what the program says when it is left alone."""
    subprocess.run(runtime.build, shell=True, cwd=folder, check=True)
    Path(folder, "stop").touch()
    return subprocess.check_output(runtime.command.format(folder).split(), cwd=folder, text=True)


def main(prowl, first_seed, rounds, *choices):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("kill_rounds.py was ended"))
    expected, played, faults = {}, 0, 0
    with tempfile.TemporaryDirectory() as built:
        subprocess.run(["cc", "-o", "deny_perf", SOURCE / "tests/native/programs/deny_perf.c"],
                       cwd=built, check=True)
        for seed in range(int(first_seed), int(first_seed) + int(rounds)):
            for choice in choices or RECORDERS:
                one = Round(os.path.abspath(prowl), built, seed, *choice.split(":"))
                if one.runtime not in expected:
                    expected[one.runtime] = build(one.runtime, built)
                try:
                    one.play(expected[one.runtime])
                except Fault as fault:
                    print(f"{one.title}: {fault}\n{text_of(one.folder / 'err')}", end="", flush=True)
                    faults += 1
                finally:
                    one.clear()
                played += 1
    print(f"{played} rounds of killing, {faults} faults")
    return faults > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
