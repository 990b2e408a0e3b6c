// A lightly loaded server that never ends: it allocates, throws, starts threads and prints.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using System.Threading;

static class Server {
    static readonly Dictionary<int, string> recent = new Dictionary<int, string>();

    static string Render(int number, int depth) {
        if (depth > 0)
            return number % (depth + 1) == 0 ? Quote(number, depth - 1) : Render(number, depth - 1);
        return string.Join(",", Enumerable.Range(number, 100).OrderBy(n => n % 7));
    }

    static string Quote(int number, int depth) {
        return "<" + Render(number, depth) + ">";
    }

    static void Serve(int number) {
        try {
            string page = recent[number % 1000] = Render(number, 6);
            if (Regex.IsMatch(page, @"^\d*7,"))
                throw new InvalidOperationException();
        } catch (InvalidOperationException) {
            Console.WriteLine("request {0} failed", number);
        }
    }

    static void Main() {
        for (int number = 0;; number++) {
            if (number % 100 == 0) {
                var worker = new Thread(() => Serve(number));
                worker.Start();
                worker.Join();
            } else {
                Serve(number);
            }
            Thread.Sleep(20);
        }
    }
}
