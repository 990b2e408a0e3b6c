// Runs three phases, each after a line of input, and prints the name of each that it has finished.
using System;
using System.Collections.Generic;

class Apple { }
class Berry { public long Weight; }
class Cherry { }
class Bruised : Exception { }

static class Phases {
    static List<object> basket = new List<object>();

    // Counts work and not time, so that a busy machine takes no samples away.
    static long Spin() {
        long sum = 0;
        for (long i = 0; i < 60000000; i++) sum += i ^ (sum >> 3);
        return sum;
    }

    static void Drop() { try { throw new Bruised(); } catch (Bruised) { } }
    static void PickApple() { basket.Add(new Apple()); }
    static void PickBerry() { basket.Add(new Berry()); }
    static void PickCherry() { basket.Add(new Cherry()); }

    static long First() { for (int i = 0; i < 100; i++) PickApple(); Drop(); return Spin(); }
    static long Second() { for (int i = 0; i < 200; i++) PickBerry(); Drop(); Drop(); return Spin(); }
    static long Third() { for (int i = 0; i < 300; i++) PickCherry(); Drop(); return Spin(); }

    static void Finished(string phase) { Console.WriteLine(phase); Console.ReadLine(); }

    static void Main() {
        First();
        Finished("first");
        Second();
        Finished("second");
        Third();
    }
}
