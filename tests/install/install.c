/* An installation is made from the build without sanitizers, and then moved. */
#include <unistd.h>

#include "support/answers.h"

static void install_and_move(void)
{
    shell_ok("cmake --install '%s' --prefix \"$PWD/first\" && mv first prefix", plain_build_dir());
}

/* As an ordinary user, who under root cannot see the source and build trees at all. */
static const char *as_stranger(const char *command)
{
    scratch_text("command", command);
    if (geteuid() != 0)
        return shell_ok("bash -e command");
    return shell_ok("chmod -R a+rwX . && unshare --mount sh -ec 'mount -t tmpfs none \"$0\"; mount "
                    "-t tmpfs none \"$SOURCE\";"
                    " setpriv --reuid=65534 --regid=65534 --clear-groups bash -e command' '%s'",
                    plain_build_dir());
}

static void expect_working_prowl(const char *prefix)
{
    need_program("mcs");
    shell_ok("mcs -out:Shop.exe $SOURCE/samples/shop/Shop.cs");

    const char *out =
        as_stranger(formatted("PATH=$PWD/%s/bin:/usr/bin:/bin\n"
                              "prowl report %s/share/doc/prowl/samples/shop/calls.mlpd.gz\n"
                              "prowl record --mode calls -o managed.prowl -- Shop.exe 5 1\n"
                              "prowl record --mode alloc -o native.prowl -- ls /usr\n",
                              prefix, prefix));
    expect_contains(out, "Regex:IsMatch");
    cr_expect_gt(answer(ask("managed.prowl"), "Shop.Validator:IsSku (string)", "calls"), 0);
    cr_expect_gt(answer(ask("native.prowl --view allocations"), "", "total"), 0);
}

Test(install, works_after_a_move_for_an_ordinary_user)
{
    install_and_move();
    expect_working_prowl("prefix");
    need_program("qemu-system-arm");
    shell_ok("prefix/share/doc/prowl/samples/firmware/run && test -s trace.csv");
}

Test(install, the_package_works_and_names_its_libraries)
{
    need_program("dpkg-shlibdeps");
    shell_ok("cpack --config '%s/CPackConfig.cmake' -B \"$PWD\" -D "
             "CPACK_DEBIAN_COMPRESSION_TYPE=gzip && dpkg-deb -x prowl_*.deb root",
             plain_build_dir());

    const char *depends = shell_ok("dpkg-deb -f prowl_*.deb Depends");
    expect_contains(depends, "libncursesw6");
    expect_contains(depends, "libdw1");
    expect_lacks(depends, "mono");
    expect_working_prowl("root/usr");
}

Test(install, the_library_exports_only_its_own_names)
{
    install_and_move();
    shell_ok("nm -DP --defined-only prefix/lib*/libprowl.so | grep -v ^PROWL_ | cut -d@ -f1 | sort "
             "> exported;"
             "grep -o 'prowl_[a-z_]*(' prefix/include/prowl/prowl.h | tr -d '(' | sort | diff - "
             "exported >&2");
    expect_lacks(shell_ok("ldd prefix/lib*/libprowl.so"), "curses");
}

Test(install, the_example_builds_with_pkg_config_and_with_cmake)
{
    install_and_move();

    const char *first = shell_ok("export PKG_CONFIG_PATH=$(echo $PWD/prefix/lib*/pkgconfig) "
                                 "LD_LIBRARY_PATH=$(echo $PWD/prefix/lib*);"
                                 "cc -Wall -Wextra -Werror $SOURCE/samples/embed/hot_path.c "
                                 "$(pkg-config --cflags --libs prowl)"
                                 " && ./a.out $SOURCE/samples/shop/calls.mlpd.gz");
    const char *second = shell_ok(
        "cmake -S $SOURCE/samples/embed -B built -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix >&2"
        " && ninja -C built >&2 && built/hot_path $SOURCE/samples/shop/calls.mlpd.gz");
    expect_contains(first, "%  Shop.Program:Main (string[])\n");
    expect_contains(first, "%          Shop.Validator:IsSku (string)\n");
    cr_expect_str_eq(first, second);
    expect_contains(shell("built/hot_path missing").err, "missing: cannot open it");
}

Test(install, a_build_without_mono_has_no_part_that_needs_it)
{
    const char *targets = shell_ok(
        "cmake -S $SOURCE -B build -G Ninja -DPROWL_MONO=OFF >&2 && ninja -C build -t commands");

    expect_contains(targets, "libprowl-native.so");
    expect_lacks(targets, "record/mono/agent/");
    expect_lacks(targets, "mcs ");
}
