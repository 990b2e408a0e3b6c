// Built twice, so that one assembly's methods and classes may come to lie where the other's were.
#if EVEN
namespace Even
#else
namespace Odd
#endif
{
    class Part { }

    static class Plugin {
        static object kept;

        static void Step() { kept = new Part(); }
        static int Main() { for (int i = 0; i < 5000; i++) Step(); return kept == null ? 1 : 0; }
    }
}
