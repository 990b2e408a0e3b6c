"""Prints a figure of a log of calls. Usage: calls.py PROWL calls LOG [MODULE], or PROWL misplaced LOG SAMPLED"""
import collections
import csv
import subprocess
import sys

prowl, question, *logs = sys.argv[1:]


def rows(log):
    command = [prowl, "report", log, "--view", "stats", "--system", "--format", "csv"]
    return list(csv.DictReader(subprocess.run(command, capture_output=True, text=True).stdout.splitlines()))


def shares(log):
    """What is not patched counts as one: a sample names its innermost function, a probe the outermost."""
    costs = collections.Counter()
    for row in rows(log):
        is_foreign = row["module"].startswith(("libc.", "libm.", "libstdc++", "libgcc", "ld-", "[", "vmlinu"))
        costs["" if is_foreign or row["name"] == "[plt]" else row["name"].split(".part")[0]] += int(row["self"])
    return {name: cost / sum(costs.values()) for name, cost in costs.items()}


if question == "calls":
    print(sum(int(row["calls"] or 0) for row in rows(logs[0]) if logs[1:] in ([], [row["module"]])))
else:
    ours, truth = map(shares, logs)
    print(round(50 * sum(abs(ours.get(name, 0) - truth.get(name, 0)) for name in {*ours, *truth})))
