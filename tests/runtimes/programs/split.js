// heavy takes three times as long as light, and both get inlined. Usage: split.js SECONDS
function heavy(x) {
    for (let i = 0; i < 3000; i++) x = (Math.imul(x, 31) + i) ^ (x >>> 3);
    return x;
}

function light(x) {
    for (let i = 0; i < 1000; i++) x = (Math.imul(x, 31) + i) ^ (x >>> 3);
    return x;
}

function work(x) {
    for (let i = 0; i < 200; i++) x = light(heavy(x));
    return x;
}

console.log("ready");
for (let x = 1; process.cpuUsage().user < process.argv[2] * 1e6; ) x = work(x);
process.exitCode = Number(process.argv[3] ?? 0);
