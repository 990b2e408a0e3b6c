#include <unistd.h>

#include "programs.h"
#include "support/profiles.h"
#include "symbols/address_space.h"
#include "symbols/elf_file.h"

static uint64_t address_of(const char *symbol)
{
    return strtoull(shell_ok("nm program | awk '$3 == \"%s\" { print $1 }'", symbol), NULL, 16);
}

static const char *places_at(uint64_t address)
{
    Error err;
    ElfFile *file = elf_file_open(scratch_file("program"), &err);
    Places places = { 0 };
    const char *text = "";

    cr_assert(file, "%s", err.message);
    elf_file_places(file, address, &places);
    for (size_t i = 0; i < places.count; i++) {
        const Place *place = &places.items[i];

        cr_expect_str_eq(
            until_test_ends(realpath(place->file, NULL)),
            until_test_ends(realpath(source_file("tests/native/programs/inlined.c"), NULL)));
        text = formatted("%s%s@%u:%u ", text, place->symbol, place->function_line, place->line);
    }
    array_free(&places);
    elf_file_free(file);
    return text;
}

static const char at_mark[] = "main@14:17 middle@9:11 inner@4:6 ";

Test(symbols, inlined_frames_have_their_lines)
{
    static const char *const compilers[] = { "gcc -O2", "gcc -O2 -gdwarf-4 -no-pie",
                                             "gcc -O2 -gsplit-dwarf", "clang -O2" };

    for (size_t i = 0; i < LENGTH(compilers); i++) {
        build(compilers[i], "inlined.c");
        cr_expect_str_eq(places_at(address_of("mark")), at_mark, "with %s", compilers[i]);
    }
}

/* An export to pprof puts them in one location with their callers. */
Test(symbols, a_recording_marks_inlined_frames)
{
    need_event("cpu-time");
    build("gcc -O1 -g", "tiny.c");
    record("-- ./program 6000");

    Error err;
    Profile *profile = import_file(scratch_file("log.prowl"), &(ImportOptions){ 0 }, &err);
    size_t inlined = 0;

    cr_assert(profile, "%s", err.message);
    for (FrameId id = 1; id < profile->frames.count; id++) {
        Frame frame = profile->frames.items[id];
        Slice name = profile->strings.items[profile->functions.items[frame.function].name];

        if (slice_is(name, "work") || slice_is(name, "single"))
            cr_expect_eq(frame.inlined, slice_is(name, "work"));
        inlined += frame.inlined;
    }
    cr_expect_gt(inlined, 0);
    profile_free(profile);
}

static uint64_t build_with_debug_link(void)
{
    build("gcc -O2", "inlined.c");

    uint64_t mark = address_of("mark");

    shell_ok("objcopy --only-keep-debug program program.debug && strip program && "
             "objcopy --add-gnu-debuglink=program.debug program");
    return mark;
}

Test(symbols, a_separate_debug_file_is_found)
{
    cr_expect_str_eq(places_at(build_with_debug_link()), at_mark);
}

Test(symbols, a_debug_link_is_followed_into_the_systems_folder)
{
    need_event("cpu-time");
    if (shell("test -d /usr/lib/debug && unshare -rm true").status != 0)
        skip_test("there is no mount namespace, or no /usr/lib/debug");
    build("gcc -O1", "child.c");
    shell_ok("mkdir -p \"debug/$PWD\" && objcopy --only-keep-debug program program.debug && "
             "strip program && objcopy --add-gnu-debuglink=program.debug program && "
             "mv program.debug \"debug/$PWD\" && unshare -rm sh -c "
             "'mount --bind debug /usr/lib/debug && prowl record -o log.prowl -- ./program'");
    cr_expect(has_row(ask("log.prowl"), "in_child"));
}

/* The client makes its cache before it asks, and the server is a folder of our own. */
Test(symbols, no_debuginfod_server_is_asked)
{
    need_event("cpu-time");
    if (shell("ldconfig -p | grep libdebuginfod").status != 0)
        skip_test("libdebuginfod is not installed");
    build("gcc -O1", "child.c");
    shell_ok("mkdir server && objcopy --only-keep-debug program program.debug && strip program && "
             "objcopy --add-gnu-debuglink=program.debug program && cp /bin/true program.debug && "
             "DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/asked "
             "prowl record -o log.prowl -- ./program");
    cr_expect_neq(access(scratch_file("asked"), F_OK), 0);
}

Test(symbols, nor_does_a_converter_learn_of_one)
{
    need_program("perf");
    shell_ok("echo 2ELIFREP, which is for perf to read >perf.data; mkdir bin");
    scratch_text("bin/perf", "#!/bin/sh\nprintf %s \"$DEBUGINFOD_URLS\" >told\n"
                             "PATH=${PATH#*:} exec perf \"$@\"\n");
    shell_ok("chmod +x bin/perf; PATH=$PWD/bin:$PATH DEBUGINFOD_URLS=file://$PWD/server "
             "prowl report perf.data; test -e told -a ! -s told");
}

Test(symbols, what_the_user_has_fetched_is_found)
{
    uint64_t mark = build_with_debug_link();

    setenv("XDG_CACHE_HOME", scratch_file("cache"), true);
    shell_ok("to=cache/debuginfod_client/$(readelf -n program | awk '/Build ID/ { print $3 }'); "
             "mkdir -p $to && mv program.debug $to/debuginfo");
    cr_expect_str_eq(places_at(mark), at_mark);
}

Test(symbols, stripped_code_is_still_divided_into_functions)
{
    build("gcc -O2", "inlined.c");

    uint64_t mark = address_of("mark"), start = address_of("main");
    Error err;

    shell_ok("strip program");

    ElfFile *file = elf_file_open(scratch_file("program"), &err);

    cr_expect_null(elf_file_symbol(file, mark));
    cr_expect_eq(elf_file_function_start(file, mark), start);
    elf_file_free(file);
}

/* As in libisal. Each `at_` marks an address that is asked for. */
Test(symbols, one_without_a_size_names_only_its_own_code)
{
    static const char *const links[] = { "-shared", "-static -Wl,-e,first,--no-eh-frame-hdr" };
    static const struct {
        const char *mark, *name;
    } expected[] = {
        { "at_typed", "typed" },   { "at_untyped", "untyped" }, { "at_hidden", "" },
        { "at_framed", "framed" }, { "at_beyond", "" },         { "at_inner", "sized" },
        { "at_rest", "" },
    };

    scratch_text("code.s", ".globl first, typed, untyped, framed, sized, inner\n"
                           ".type typed, @function; .type framed, @function\n"
                           ".type sized, @function; .type inner, @function\n"
                           "first: ret\n"
                           "typed: nop; at_typed: ret\n"
                           "untyped: nop; at_untyped: ret\n"
                           ".cfi_startproc; nop; at_hidden: ret; .cfi_endproc\n"
                           "framed: .cfi_startproc; nop; at_framed: ret; .cfi_endproc\n"
                           "nop; at_beyond: ret\n"
                           "sized: nop; inner: nop; at_inner: ret; .size sized, . - sized\n"
                           "nop; at_rest: ret\n");
    for (size_t link = 0; link < LENGTH(links); link++) {
        Error err;

        shell_ok("gcc -nostdlib %s code.s -o program", links[link]);

        ElfFile *file = elf_file_open(scratch_file("program"), &err);

        for (size_t i = 0; i < LENGTH(expected); i++) {
            const char *name = elf_file_symbol(file, address_of(expected[i].mark));

            cr_expect_str_eq(name ? name : "", expected[i].name, "%s, with %s, is in %s",
                             expected[i].mark, links[link], name ? name : "nothing");
        }
        elf_file_free(file);
    }
}

Test(symbols, code_without_unwind_tables_is_no_part_of_the_entry_before_it)
{
    build("gcc -O1 -fno-asynchronous-unwind-tables", "inlined.c");

    uint64_t mark = address_of("mark");
    Error err;

    shell_ok("strip program");

    ElfFile *file = elf_file_open(scratch_file("program"), &err);

    cr_expect_gt(mark, elf_file_entry(file));
    cr_expect_gt(elf_file_function_start(file, mark), elf_file_entry(file));
    elf_file_free(file);
}

Test(symbols, an_open_file_holds_no_descriptor)
{
    Error err;
    int before = dup(0);

    close(before);

    ElfFile *file = elf_file_open(prowl_program(), &err);
    int after = dup(0);

    cr_expect_not_null(file);
    cr_expect_eq(after, before);
    elf_file_free(file);
}

Test(symbols, other_files_are_refused_by_name)
{
    Error err;

    cr_expect_null(elf_file_open(scratch_text("notes", "not a program"), &err));
    expect_contains(err.message, "notes: cannot read it as an ELF program");
    shell_ok("mkfifo pipe");
    cr_expect_null(elf_file_open(scratch_file("pipe"), &err));
}

Test(symbols, a_mapping_replaces_what_it_overlaps)
{
    AddressSpace space = { 0 };

    space_map(&space, (Mapping){ .start = 100, .end = 400, .offset = 1000 });
    space_map(&space, (Mapping){ .start = 200, .end = 300 });
    cr_assert_eq(space.count, 3);
    cr_expect_eq(space.items[0].end, 200);
    cr_expect_eq(space.items[2].offset, 1200);
    space_map(&space, (Mapping){ .start = 100, .end = 350 });
    cr_assert_eq(space.count, 2);
    cr_expect_eq(space.items[1].start, 350);
    array_free(&space);
}
