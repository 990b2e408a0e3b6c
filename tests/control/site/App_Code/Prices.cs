public static class Prices
{
    public static int Total(int items)
    {
        return items * 7;
    }
}
