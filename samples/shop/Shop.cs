// A shop with three faults for a profiler to find:
//   Validator.IsSku runs a regex that backtracks, once for every line of every cart;
//   Report.Render builds its text by concatenation;
//   every Session listens to the static event Bus.Changed, which keeps it alive.
// Usage: Shop.exe [CARTS [DAYS]]. Each day serves CARTS carts and ends with a full collection.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Shop {

class Line {
    public string Sku;
    public int Cents;
}

static class Catalog {
    public static Line Pick(int number) {
        string family = number % 4 == 0 ? "TEAKETTLES" + number % 10 + "?" : "KETTLE";
        return new Line { Sku = family + "-" + number % 97, Cents = 199 + number % 50 * 100 };
    }
}

static class Validator {
    static readonly Regex Sku = new Regex(@"^([A-Z0-9]+)+-\d+$");

    public static bool IsSku(string text) {
        return Sku.IsMatch(text);
    }
}

class Cart {
    public readonly List<Line> Lines = new List<Line>();

    public void Fill(int seed) {
        for (int i = 0; i < 12; i++)
            Lines.Add(Catalog.Pick(seed + i));
    }

    public int Checkout() {
        int valid = Lines.Select(line => line.Sku).Count(Validator.IsSku);
        Bus.Publish();
        return valid;
    }
}

static class Report {
    public static string Render(Cart cart) {
        string text = "";
        foreach (Line line in cart.Lines)
            text += line.Sku.PadRight(60, '.') + line.Cents / 100 + "." + line.Cents % 100 + "\n";
        return text;
    }
}

static class Bus {
    public static event Action Changed;
    static int published;

    public static void Publish() {
        if (++published % 50 == 0 && Changed != null)
            Changed();
    }
}

class Session {
    public readonly Cart Cart = new Cart();
    readonly byte[] state = new byte[512];

    public void Subscribe() {
        Bus.Changed += OnChanged;
    }

    void OnChanged() {
        state[0]++;
    }
}

static class Program {
    static int Serve(int customer) {
        var session = new Session();
        session.Subscribe();
        session.Cart.Fill(customer);
        return session.Cart.Checkout() + Report.Render(session.Cart).Length;
    }

    static void Main(string[] args) {
        int carts = args.Length > 0 ? int.Parse(args[0]) : 1000;
        int days = args.Length > 1 ? int.Parse(args[1]) : 3;
        long checksum = 0;

        for (int day = 0; day < days; day++) {
            for (int customer = 0; customer < carts; customer++)
                checksum += Serve(customer);
            GC.Collect();
        }
        Console.WriteLine("served {0} carts, checksum {1}", carts * days, checksum);
    }
}

}
