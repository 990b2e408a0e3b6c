"""Fails unless the report on standard input says of every function what pstats says of the dump."""
import json
import pstats
import sys

stats = pstats.Stats(sys.argv[1]).stats
report = json.load(sys.stdin)
rows = {(row.get("file", "~"), row.get("line", 0), row["name"]): row for row in report["rows"]}
assert rows.keys() == stats.keys(), rows.keys() ^ stats.keys()
for key, (_, calls, own, total, _) in stats.items():
    row = rows[key]
    assert row["calls"] == calls, key
    assert abs(row["self"] - own * 1e9) <= 1, key
    assert abs(row["total"] - min(total * 1e9, report["total"])) <= 1, key
