// Loads.dll heap: holds a million objects. Loads.dll trace FILE BYTES: works until FILE is that large.
using System;
using System.IO;
using System.Linq;
using System.Threading;

class Order { public Line Line = new(); }
class Line { public long Price; }

static class Loads
{
    static Order[] orders;

    static int Left(int depth, int path) => Down(depth - 1, path >> 1) + 1;
    static int Right(int depth, int path) => Down(depth - 1, path >> 1) + 2;

    // There are 2^depth ways down.
    static int Down(int depth, int path)
    {
        if (depth > 0)
            return path % 2 == 0 ? Left(depth, path) + 1 : Right(depth, path) + 2;
        try {
            throw new InvalidOperationException();
        } catch (InvalidOperationException) {
            Thread.Sleep(3);
        }
        return 0;
    }

    static void Main(string[] arguments)
    {
        if (arguments[0] == "heap") {
            orders = Enumerable.Range(0, 500_000).Select(_ => new Order()).ToArray();
            Console.WriteLine("ready");
            Console.ReadLine();
            return;
        }
        for (int i = 0; i < 64; i++)
            new Thread(() => { for (;;) Down(10, Random.Shared.Next()); }) { IsBackground = true }.Start();
        while (new FileInfo(arguments[1]).Length < long.Parse(arguments[2]))
            Thread.Sleep(100);
    }
}
