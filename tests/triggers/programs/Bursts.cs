// Does what each line of its input says, and answers each.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

class Chunk { public byte[] Bytes = new byte[1 << 20]; }

static class Bursts
{
    static readonly List<Chunk> kept = new List<Chunk>();
    static volatile int sink;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Work() { for (int i = 0; i < 100000000; i++) sink = i; }

    [MethodImpl(MethodImplOptions.NoInlining)] static void Early() { Work(); }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Light() { Work(); }

    static void Grow()
    {
        for (int i = 0; i < 200; i++) {
            kept.Add(new Chunk());
            for (int at = 0; at < 1 << 20; at += 4096)
                kept[kept.Count - 1].Bytes[at] = 1;
        }
    }

    static void Main()
    {
        for (string line; (line = Console.ReadLine()) != null; Console.WriteLine(line)) {
            if (line == "early") Early();
            if (line == "light") Light();
            if (line == "grow") Grow();
            if (line == "collect") GC.Collect();
        }
    }
}
