// A small web service with one slow request. docs/slow-service.md finds out why.
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.Logging;

record Order(int Id, string Customer, decimal Total);

static class Database
{
    static readonly Order[] orders = Enumerable.Range(0, 20_000)
        .Select(id => new Order(id, $"customer-{id * 7 % 9_000:D5}", id % 200))
        .ToArray();

    public static Order Find(int id) => orders.ElementAtOrDefault(id);

    public static async Task<Order[]> LoadOrders()
    {
        await Task.Delay(5);
        return orders;
    }
}

static class Site
{
    static IResult ShowOrder(int id) => Database.Find(id) is { } order ? Results.Ok(order) : Results.NotFound();

    static async Task<string> BuildReport()
    {
        Order[] orders = await Database.LoadOrders();

        return $"{CountCustomers(orders)} customers spent {orders.Sum(order => order.Total)}\n";
    }

    static int CountCustomers(Order[] orders)
    {
        var seen = new List<string>();

        foreach (Order order in orders)
            if (!seen.Contains(order.Customer))
                seen.Add(order.Customer);
        return seen.Count;
    }

    static void Main(string[] args)
    {
        var builder = WebApplication.CreateSlimBuilder(args);

        builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning);

        var app = builder.Build();
        app.MapGet("/orders/{id}", ShowOrder);
        app.MapGet("/report", BuildReport);
        app.Run();
    }
}
