#include "dotnet/names/spelling.h"

#include <criterion/criterion.h>

#include "dotnet/names/roles.h"

Test(spelling, methods_read_as_their_source)
{
    static const char *const cases[][4] = {
        { "Shop.Cart", "Price", "instance int64  (int32)", "Shop.Cart.Price(int32)" },
        { "Shop.Cart+Line", ".ctor", "instance void  ()", "Shop.Cart.Line..ctor()" },
        { "Site+<BuildReport>d__3", "MoveNext", "instance void  ()", "Site.BuildReport" },
        { "Site+<Rows>d__4`1[System.Int32]", "MoveNext", "instance bool  ()", "Site.Rows" },
        { "Site+<>c", "<Map>b__5_0", "instance bool  (wchar)", "Site.Map.lambda(char)" },
        { "Site+<>c__DisplayClass5_0", "<Map>b__2", "void  ()", "Site.Map.lambda#3()" },
        { "Site+<>c", "<.ctor>b__3_1", "void  ()", "Site..ctor.lambda#2()" },
        { "Site+<>c", ".cctor", "void  ()", "Site.closure..cctor()" },
        { "Site", "<Map>g__Round|2_0", "float64  (unsigned int8[])", "Site.Map.Round(uint8[])" },
        { "Site+<<Map>g__Load|2_0>d", "MoveNext", "void  ()", "Site.Map.Load" },
        { "Program", "<Main>$", "void  (class System.String[])", "Program.Main(System.String[])" },
        { "Program+<>c+<<<Main>$>b__0_1>d", "MoveNext", "void  ()", "Program.Main.lambda#2" },
        { "A.Map`2[System.Int32,System.__Canon]", "Add", "void  (!0,value class A.Box`1<!1>&,!!0)",
          "A.Map<System.Int32,T>.Add(System.Int32,A.Box<T2>&,T)" },
        { "A.Bag", "System.IEquatable<A.Bag>.Equals", "bool  (class A.Bag)",
          "A.Bag.Equals(A.Bag)" },
        { "dynamicClass", "Get", "void  (pMT: 0x7f27c2157c88<class A.Bag>)", "Get(<A.Bag>)" },
        { "<Module>", "<", "", "<Module>.<" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        const char *const *row = cases[i];
        Text name = { 0 };

        spell_method(&name, (RawMethod){ slice_of(row[0]), slice_of(row[1]), slice_of(row[2]) });
        cr_expect_str_eq(text_string(&name), row[3]);
        array_free(&name);
    }
}

Test(spelling, classes_keep_their_ranks)
{
    Text name = { 0 };

    spell_type(&name, slice_of("A.Map`2+Entry[System.Byte[],A.List`1[B+C]][,]"));
    cr_expect_str_eq(text_string(&name), "A.Map.Entry<System.Byte[],A.List<B.C>>[,]");
    array_free(&name);
}

static Owner owner(const char *name, const char *module)
{
    return owner_of_method(slice_of(name), slice_of(module));
}

Test(spelling, the_framework_is_the_systems_wherever_it_lies)
{
    cr_expect_eq(owner("Internal.Foo()", "/opt/dotnet/shared/Microsoft.NETCore.App/8/x.dll"),
                 OWNER_SYSTEM);
    cr_expect_eq(owner("Interop.Sys.Read()", "/app/System.Console.dll"), OWNER_SYSTEM);
    cr_expect_eq(owner("System.Linq.Enumerable.Sum()", "/app/Shop.dll"), OWNER_SYSTEM);
    cr_expect_eq(owner("Microsoft.CodeAnalysis.Bind()", "/sdk/Microsoft.CodeAnalysis.dll"),
                 OWNER_USER);
    cr_expect_eq(owner("IL_STUB_PInvoke(int32)", "/app/Shop.dll"), OWNER_PLUMBING);
}
