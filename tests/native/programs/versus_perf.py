"""Prints perf's hottest function and its share of user time, in percent, by perf and by prowl.

Usage: versus_perf.py PERF-SCRIPT-OUTPUT PROWL-STATS-JSON

perf has only addresses for stripped code; each goes to the nearest function before it among
prowl's, which are named for their addresses.
"""
import collections
import json
import os
import sys

ours = {
    row["name"]: row["self"]
    for row in json.load(open(sys.argv[2]))["rows"]
    if row.get("module") != "[kernel]"
}


def stripped_function(module, address):
    starts = [int(name.split("+")[1], 16) for name in ours if name.startswith(module + "+0x")]
    return f"{module}+{max((s for s in starts if s <= address), default=0):#x}"


theirs = collections.Counter()
for line in open(sys.argv[1]):
    words = line.split()
    if len(words) == 3:
        address, symbol, module = int(words[0], 16), words[1], os.path.basename(words[2][1:-1])
        theirs[stripped_function(module, address) if symbol == "[unknown]" else symbol] += 1

name, count = theirs.most_common(1)[0]
print(name, 100 * count // sum(theirs.values()), 100 * ours.get(name, 0) // sum(ours.values()))
