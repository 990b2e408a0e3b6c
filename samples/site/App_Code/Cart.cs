// A page that is quick, but for the one request in 300 that has to reload all prices.
using System.Linq;
using System.Threading;

public static class Database {
    // Stands in for a round trip to a server.
    public static decimal Query(string table, int key) {
        Thread.Sleep(5);
        return table.Length + key % 20;
    }
}

public static class Prices {
    static readonly decimal[] cache = new decimal[120];
    static int uses;

    static void Reload() {
        for (int item = 0; item < cache.Length; item++)
            cache[item] = Database.Query("prices", item);
    }

    public static decimal[] Current() {
        int use = Interlocked.Increment(ref uses);
        if (use == 1 || use % 300 == 150)
            Reload();
        return cache;
    }
}

public class Cart {
    readonly int[] items;

    public Cart(int number) {
        items = Enumerable.Range(number, 12).ToArray();
    }

    public decimal Total() {
        var prices = Prices.Current();
        return items.Sum(item => prices[item % prices.Length]);
    }

    public decimal Shipping() {
        return Database.Query("rates", items.Length);
    }
}
