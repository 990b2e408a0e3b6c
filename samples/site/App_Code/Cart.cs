// A page that is slow because it asks the database once for every line of the cart.
using System.Linq;
using System.Threading;

public static class Database {
    // Stands in for a round trip to a server.
    public static decimal Query(string table, int key) {
        Thread.Sleep(5);
        return table.Length + key % 20;
    }
}

public class Cart {
    readonly int[] items;

    public Cart(int number) {
        items = Enumerable.Range(number, 120).ToArray();
    }

    static decimal PriceOf(int item) {
        return Database.Query("prices", item);
    }

    public decimal Total() {
        return items.Select(PriceOf).Sum();
    }

    public decimal Shipping() {
        return Database.Query("rates", items.Length);
    }
}
