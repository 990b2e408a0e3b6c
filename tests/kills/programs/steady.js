// See kill_rounds.py.
const fs = require("fs");

function say(line) {
    fs.writeSync(1, line + "\n");
    fs.appendFileSync("said", line + "\n");
}

function grow(depth) {
    return depth < 2 ? 1 : (grow(depth - 1) * 3 + grow(depth - 2)) % 1000003;
}

// Each round compiles something new.
function oneRound() {
    const sum = new Function("grow", `return grow(24) // ${Math.random()}`)(grow);
    if (sum === first && !fs.existsSync("stop")) setTimeout(oneRound, 2);
    else say("done " + sum);
}

const first = grow(24);
say("ready " + first);
oneRound();
