import json, re, decimal, threading, zlib
d = [{"k": i, "s": str(i) * 3} for i in range(40000)]
s = json.dumps(d)
t = threading.Thread(target=lambda: print(len(json.loads(s)))); t.start(); t.join()
print(len(re.findall(r"\d{4}", s)), sum(decimal.Decimal(i) / 7 for i in range(9999)), zlib.crc32(s.encode()))
