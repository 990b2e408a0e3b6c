"""Records .NET programs, and prints a line "WHAT|FIGURE|TARGET|DETAIL" for each measure."""

import glob
import os
import socket
import statistics
import subprocess
import sys
import threading
import time

from screen import Session

prowl, runs, logs = sys.argv[1], int(sys.argv[2]), sys.argv[3]
root = os.environ["DOTNET_ROOT"]
REQUESTS = 50_000


def cpu_seconds(child):
    """The program's, and that with prowl's."""
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    with open(f"/proc/{child.pid}/stat") as stat:
        fields = stat.read().rsplit(")", 1)[1].split()
    own, waited_for = (sum(map(int, fields[at:at + 2])) / os.sysconf("SC_CLK_TCK") for at in (11, 13))
    child.wait()
    return waited_for if child.args[0] == prowl else own, own + waited_for


def compile_source(wrapper, name="large.cs"):
    compiler = glob.glob(f"{root}/sdk/*/Roslyn/bincore/csc.dll")[0]
    references = [f"-r:{path}" for path in glob.glob(f"{root}/packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
    command = ["dotnet", compiler, "-nologo", "-target:library", "-out:shop.dll", *references, f"{logs}/{name}"]
    return cpu_seconds(subprocess.Popen(wrapper + command, stderr=subprocess.DEVNULL))


def start_store(wrapper):
    server = subprocess.Popen([*wrapper, "dotnet", "Store.dll", "--urls", "http://127.0.0.1:0"],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    line = next(line for line in server.stdout if "listening on" in line)
    return server, int(line.rsplit(":", 1)[1])


def load(port, path, count):
    """Keeps eight requests under way."""
    connections = [socket.create_connection(("127.0.0.1", port)) for _ in range(8)]
    for _ in range(count // len(connections)):
        for connection in connections:
            connection.sendall(f"GET {path} HTTP/1.1\r\nHost: store\r\n\r\n".encode())
        for connection in connections:
            while not connection.recv(4096).endswith(b"0\r\n\r\n"):
                pass
    for connection in connections:
        connection.close()


def serve_requests(wrapper):
    server, port = start_store(wrapper)
    load(port, "/orders/7", REQUESTS)
    server.terminate()
    return cpu_seconds(server)


record = [prowl, "record", "-o", "dotnet.prowl"]
sampler = ["env", "DOTNET_EnableEventPipe=1", "DOTNET_EventPipeOutputPath=own.nettrace",
           "DOTNET_EventPipeConfig=Microsoft-DotNETCore-SampleProfiler:0:5"]
SAMPLING = {"paused": ([*record, "--paused"], "<= 1.02"), "sample": (record, "<= 1.05"),
            "alloc": ([*record, "--mode", "alloc"], "<= 1.1"), "the runtime's sampler": (sampler, "")}
COUNTING = {"calls, paused": ([*record, "--mode", "calls", "--paused"], "<= 2.5"),
            "calls": ([*record, "--mode", "calls"], "<= 3.5")}


def compare(title, work, ways):
    ways = {"plain": ([], ""), **ways}
    rounds = [{way: work(wrapper) for way, (wrapper, _) in ways.items()} for _ in range(runs)]
    for way, (_, target) in list(ways.items())[1:]:
        alone, whole = ([times[way][part] / times["plain"][part] for times in rounds] for part in (0, 1))
        print(f"{title}, {way}: CPU / plain|{statistics.median(alone):.2f}|{target}|"
              f"{min(alone):.2f} to {max(alone):.2f}; with prowl's own, {statistics.median(whole):.2f}")


def time_attaching():
    server, port = start_store([])
    load(port, "/orders/7", REQUESTS // 10)
    client = threading.Thread(target=load, args=(port, "/report", 24))
    client.start()
    session = Session(prowl, "attach", str(server.pid))
    session.wait_for(b"CountCustomers")
    print(f"seconds from attach to named rows|{time.monotonic() - session.started:.2f}|<= 1|")
    session.end("q")
    client.join()
    server.terminate()
    server.wait()


def peak_megabytes(pid):
    with open(f"/proc/{pid}/status") as status:
        return int(status.read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def time_snapshot():
    holder = subprocess.Popen(["dotnet", "Loads.dll", "heap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    session = Session(prowl, "attach", str(holder.pid), "--paused", "--mode", "heap")
    session.wait_for(b"paused")
    start = time.monotonic()
    os.write(session.fd, b"S")
    session.wait_for(b"Retained")
    os.write(session.fd, b"\r")
    session.wait_for(b"Loads.orders")
    print(f"seconds from S to the retainers of a million objects|{time.monotonic() - start:.2f}|<= 1|")
    print(f"bytes for each of them, on the screen|{peak_megabytes(session.pid):.0f}|<= 100|")
    session.end("q")
    holder.communicate()


compare("C# compiler", compile_source, SAMPLING)
compare("C# compiler, less source", lambda wrapper: compile_source(wrapper, "small.cs"), COUNTING)
compare("web service", serve_requests, SAMPLING)
time_attaching()
time_snapshot()
