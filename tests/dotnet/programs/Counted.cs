// Makes known numbers of calls and objects, and leaves methods in every way there is.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Shop {
    class Ticket { public long Seat; }

    static class Counted {
        static long total;
        static object kept;

        static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);
        static double Half(double x, float y) => x / 2 + y;
        static int CountDown(int n, int sum) => n == 0 ? sum : CountDown(n - 1, sum + 1);
        static void After() { total++; }
        static void CleanUp() { total++; }
        static void Thrower(int i) { if (i % 2 == 1) throw new InvalidOperationException(); }
        static void Middle(int i) { try { Thrower(i); } finally { CleanUp(); } }

        static void ThrowOften() {
            for (int i = 0; i < 100; i++) {
                try { new[] { i }.ToList().ForEach(Middle); } catch (InvalidOperationException) { After(); }
            }
        }

        static void Replace() { try { Thrower(1); } finally { throw new FormatException(); } }
        static void CatchReplaced() { try { Replace(); } catch (Exception) { } After(); }

        static async Task Fetch() {
            await Task.Yield();
            After();
            await Task.Delay(1);
        }

        static async Task FetchAll() { for (int i = 0; i < 10; i++) await Fetch(); }

        static IEnumerable<int> Rows() { for (int i = 0; i < 5; i++) yield return i; }

        static void Sell() { for (int i = 0; i < 30000; i++) kept = new Ticket(); }
        static void Gather() { for (int i = 0; i < 77; i++) kept = new List<int>[3]; }
        static void Serve(int i) { Thread.Sleep(i == 7 ? 80 : 1); }

        static void Listen() {
            Console.WriteLine("ready");
            while (Console.ReadLine() != null) {
                After();
                Console.WriteLine("done");
            }
        }

        static void Main(string[] args) {
            double sum = 0;

            if (args.Contains("crash")) {
                Fibonacci(10);
                Thread.Sleep(600); // for its name to arrive
                Fibonacci(10);
                Thrower(1);
            }
            if (args.Length > 0) {
                Listen();
                return;
            }
            for (int i = 0; i < 3000000; i++)
                sum += Half(i, 0.5f);
            for (int i = 0; i < 500; i++)
                total += CountDown(200, 0);
            for (int i = 0; i < 10; i++)
                Serve(i);
            for (int i = 0; i < 12; i++)
                total += Rows().Sum();
            ThrowOften();
            CatchReplaced();
            FetchAll().Wait();
            Sell();
            Gather();
            Console.WriteLine($"{Fibonacci(25)} {sum} {total} {kept}");
        }
    }
}
