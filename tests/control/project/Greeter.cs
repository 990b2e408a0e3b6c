static class Greeter
{
    static void Greet(string name)
    {
        System.Console.WriteLine("hello " + name);
    }

    static int Main(string[] names)
    {
        foreach (var name in names)
            Greet(name);
        return 5;
    }
}
