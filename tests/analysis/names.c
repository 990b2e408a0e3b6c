#include <criterion/criterion.h>

#include "analysis/tree/figure.h"
#include "analysis/tree/label.h"

static void expect_forms(LabelKind kind, const char *full, const char *qualified, const char *brief,
                         const char *method)
{
    const Label label = { .name = full, .kind = kind };
    Text out = { 0 };

    cr_expect_str_eq(label_name(&label, NAME_FULL, &out).data, full);
    cr_expect_str_eq(label_name(&label, NAME_QUALIFIED, &out).data, qualified, "%s", out.items);
    cr_expect_str_eq(label_name(&label, NAME_SHORT, &out).data, brief, "%s", out.items);
    cr_expect_str_eq(label_name(&label, NAME_METHOD, &out).data, method, "%s", out.items);
    array_free(&out);
}

Test(names, lose_arguments_then_namespace_but_never_the_method)
{
    static const char *const forms[][4] = {
        { "Shop.Validator:IsSku (string)", "Shop.Validator.IsSku", "Validator.IsSku", "IsSku" },
        { "Shop.Cart:.ctor ()", "Shop.Cart.ctor", "Cart.ctor", ".ctor" },
        { "System.Collections.Generic.List`1<Shop.Line>:Add (Shop.Line)",
          "System.Collections.Generic.List.Add", "List.Add", "Add" },
        { "Shop.Cart:<Checkout>m__0 (Shop.Line)", "Shop.Cart.<Checkout>m__0", "Cart.<Checkout>m__0",
          "<Checkout>m__0" },
        { "(wrapper alloc) object:AllocSmall (intptr,intptr)", "object.AllocSmall",
          "object.AllocSmall", "AllocSmall" },
        { "std::vector<int, std::allocator<int> >::push_back(int const&)", "std::vector::push_back",
          "vector::push_back", "push_back" },
        { "(anonymous namespace)::Less::operator()(int, int) const",
          "(anonymous namespace)::Less::operator()", "Less::operator()", "operator()" },
        { "ns::Key::operator<(ns::Key const&)", "ns::Key::operator<", "Key::operator<",
          "operator<" },
        { "net/http.(*conn).serve", "net/http.(*conn).serve", "(*conn).serve", "serve" },
        { "main.run.func1", "main.run.func1", "run.func1", "func1" },
        { "app::Grid::step::h0123456789abcdef", "app::Grid::step", "Grid::step", "step" },
        { "<alloc::vec::Vec<T> as core::Clone>::clone", "<alloc::vec::Vec as core::Clone>::clone",
          "Vec::clone", "clone" },
        { "std::mem::swap::<app::Key>", "std::mem::swap", "mem::swap", "swap" },
        { "parse.part.0", "parse.part.0", "parse.part.0", "parse.part.0" },
        { "(idle)", "(idle)", "(idle)", "(idle)" },
        { "[libc.so.6]", "[libc.so.6]", "[libc.so.6]", "[libc.so.6]" },
    };

    for (size_t i = 0; i < LENGTH(forms); i++)
        expect_forms(LABEL_FUNCTION, forms[i][0], forms[i][1], forms[i][2], forms[i][3]);
}

Test(names, a_class_keeps_its_type_arguments)
{
    const char *full = "System.Collections.Generic.Dictionary<System.String,Shop.Cart>[]";

    expect_forms(LABEL_TYPE, full, full, "Dictionary<String,Cart>[]", "Dictionary<String,Cart>[]");
}

Test(names, a_search_finds_what_the_screen_shows)
{
    const Label label = { .name = "System.Text.RegularExpressions.Regex:IsMatch (string)" };

    cr_expect(label_matches(&label, "regex.ismatch"));
    cr_expect_not(label_matches(&label, "Regex.Match"));
}

Test(names, a_template_loses_its_return_type)
{
    expect_forms(LABEL_FUNCTION, "app::pick<int>::type&& app::get<0ul, int>(app::pair<int>&)",
                 "app::get", "app::get", "get");
    expect_forms(LABEL_FUNCTION, "unsigned int sum<int>(int)", "sum", "sum", "sum");
}

Test(names, a_group_loses_its_namespace)
{
    expect_forms(LABEL_CLASS, "System.Text.Regex", "System.Text.Regex", "Regex", "Regex");
    expect_forms(LABEL_CLASS, "app::Pool<std::string>", "app::Pool<std::string>", "Pool", "Pool");
}

Test(figures, have_three_digits_and_a_unit)
{
    static const struct {
        int64_t value;
        Scale scale;
        const char *text;
    } cases[] = {
        { 999, { UNIT_NS, 0 }, "999 ns" },
        { 72340, { UNIT_NS, 0 }, "72.3 µs" },
        { 999600, { UNIT_NS, 0 }, "1.00 ms" },
        { -4200000000, { UNIT_NS, 0 }, "-4.20 s" },
        { 7200000000000, { UNIT_NS, 0 }, "7,200 s" },
        { 1450000, { UNIT_BYTES, 0 }, "1.45 MB" },
        { 40000, { UNIT_COUNT, 0 }, "40,000" },
        { 12345678, { UNIT_COUNT, 0 }, "12.3 M" },
        { 1250, { UNIT_PERCENT, 2 }, "12.50%" },
        { 20833, { UNIT_NS, 3 }, "20.8 ns" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++)
        cr_expect_str_eq(figure_amount(cases[i].value, cases[i].scale, (FigureStyle){ 0 }).text,
                         cases[i].text);
}

Test(figures, exact_ones_keep_every_digit)
{
    cr_expect_str_eq(figure_exact(INT64_MAX, (Scale){ 0 }).text, "9223372036854775807");
    cr_expect_str_eq(figure_exact(-50, (Scale){ UNIT_COUNT, 3 }).text, "-0.05");
    cr_expect_str_eq(figure_exact(12000, (Scale){ UNIT_COUNT, 3 }).text, "12");
}
