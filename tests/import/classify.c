#include "model/classify.h"

#include <criterion/criterion.h>

#include "util/memory.h"

typedef struct {
    const char *name, *module, *file;
    Language language;
} Code;

static void expect_owner(const Code *rows, size_t count, Owner owner)
{
    for (const Code *row = rows; row < rows + count; row++)
        cr_expect_eq(classify(row->language, slice_of(row->name), slice_of(row->module),
                              slice_of(row->file)),
                     owner, "%s", row->name);
}

Test(classify, knows_each_runtime_and_standard_library)
{
    static const Code rows[] = {
        { .name = "inflate", .module = "/usr/lib/x86_64-linux-gnu/libz.so.1" },
        { .name = "schedule", .module = "[kernel.kallsyms]" },
        { .name = "ext4_read", .module = "/lib/modules/6.1/kernel/fs/ext4.ko.xz" },
        { .name = "RtlAllocateHeap", .module = "NTDLL.DLL" },
        { .name = "sgen_alloc", .module = "/usr/bin/mono-sgen" },
        { .name = "libc.so.1`read" },
        { .name = "[libc-2.31.so]" },
        { .name = "__libc_start_main" },
        { .name = "void std::sort<Item*>(Item*, Item*)", .module = "/srv/shop" },
        { .name = "std::vector<int>::operator[](unsigned long)", .module = "/srv/shop" },
        { .name = "core::ptr::drop_in_place", .module = "/srv/shop" },
        { .name = "<alloc::vec::Vec<T> as core::ops::Drop>::drop", .module = "/srv/shop" },
        { .name = "<&T as core::fmt::Debug>::fmt", .module = "/srv/shop" },
        { .name = "runtime.mallocgc", .module = "/srv/shop" },
        { .name = "net/http.(*conn).serve", .file = "net/http/server.go" },
        { .name = "java/util/HashMap.get" },
        { .name = "void java.lang.Thread.run()", .module = "/tmp/jitted-7-1.so" },
        { .name = "System.String:Concat (string)", .module = "/tmp/perf-7.map" },
        { .name = "System.Array:Sort ()", .module = "/tmp/perf-7.map", .language = LANGUAGE_MONO },
        { .name = "Sort()", .module = "System.Private.CoreLib.il", .language = LANGUAGE_DOTNET },
        { .name = "compile", .file = "node:internal/modules/cjs/loader" },
        { .name = "sort", .language = LANGUAGE_JAVASCRIPT },
        { .name = "php::strlen", .file = "php:internal" },
        { .name = "dumps", .file = "/usr/lib/python3.11/json/__init__.py" },
        { .name = "run", .file = "threading.py" },
    };

    expect_owner(rows, LENGTH(rows), OWNER_SYSTEM);
}

Test(classify, leaves_the_users_code_alone)
{
    static const Code rows[] = {
        { .name = "main", .module = "/usr/lib/postgresql/15/bin/postgres" },
        { .name = "malloc", .module = "/srv/shop" },
        { .name = "[unknown]", .module = "/srv/shop" },
        { .name = "price", .module = "/srv/shop", .file = "/usr/include/c++/12/bits/stl_vector.h" },
        { .name = "std::vector<int> load<int>(char const*)", .module = "/srv/shop" },
        { .name = "core::Engine::run", .module = "/srv/shop" },
        { .name = "core::update(int)", .module = "/srv/shop" },
        { .name = "<shop::Cart as core::fmt::Debug>::fmt", .module = "/srv/shop" },
        { .name = "sort.constprop.0", .module = "/srv/shop" },
        { .name = "__shop__::Cart::add()" },
        { .name = "main.main", .file = "/srv/shop/main.go" },
        { .name = "Node`1.Visit(!0)" },
        { .name = "go.uber.org/zap.New" },
        { .name = "io.netty.channel.Pipeline.read" },
        { .name = "Shop.Cart:Add (System.String)", .module = "/tmp/perf-7.map" },
        { .name = "Microsoft.Generated.Run()", .module = "Shop", .language = LANGUAGE_DOTNET },
        { .name = "map", .file = "/srv/shop/node_modules/lodash/map.js" },
        { .name = "(anonymous)", .language = LANGUAGE_JAVASCRIPT },
        { .name = "free", .file = "/srv/shop/pool.py" },
        { .name = "get", .file = "/usr/lib/python3/dist-packages/requests/api.py" },
    };

    expect_owner(rows, LENGTH(rows), OWNER_USER);
}
