// See kill_rounds.py.
using System;
using System.IO;
using System.Threading;

class Steady {
    public static volatile long[] last;

    static void Say(string line) {
        Console.WriteLine(line);
        File.AppendAllText("said", line + "\n");
    }

    static long Grow(int depth) {
        long[] cell = last = new long[1 + depth];
        cell[0] = depth < 2 ? 1 : Grow(depth - 1) * 3 + Grow(depth - 2);
        return cell[0] % 1000003;
    }

    static long OneRound() {
        long sum = 0;
        var thread = new Thread(() => { sum = Grow(20); Thread.Sleep(2); });
        thread.Start();
        thread.Join();
        return sum + Grow(18);
    }

    static void Main() {
        long first = OneRound(), sum = first;
        Say("ready " + first);
        while (sum == first && !File.Exists("stop"))
            sum = OneRound();
        Say("done " + sum);
    }
}
