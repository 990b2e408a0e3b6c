/* No Mono at hand writes .mprof, so these logs are built here, and mprof-decoder vouches for them.
 */
#include "mlpd/damage.h"
#include "support/answers.h"
#include "util/clock.h"
#include "util/text.h"

enum { TICKS_PER_MS = 2500000, FIRST_TICK = 999999999, THREAD = 77 };
enum { APP = 1, CORLIB };
enum { PROGRAM = 1, ITEM, STRING = 40 };
enum { MAIN = 1, WORK, CONCAT = 50, INVOKE };
enum { ENTER = 1, LEAVE = 3, ALLOCATION = 4 };

typedef struct {
    Text bytes;
    size_t block;
} File;

static void put_number(File *file, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        array_push(&file->bytes, (char)(value & 0x7f));
    array_push(&file->bytes, (char)(value | 0x80));
}

#define put(file, ...)                                       \
    do {                                                     \
        const uint64_t values[] = { __VA_ARGS__ };           \
        for (size_t next = 0; next < LENGTH(values); next++) \
            put_number(file, values[next]);                  \
    } while (0)

static void put_text(File *file, const char *text)
{
    text_add(&file->bytes, (Slice){ text, strlen(text) + 1 });
}

static void put_clock(File *file, uint64_t ms)
{
    put(file, FIRST_TICK + ms * TICKS_PER_MS, UINT64_C(1250000000000000) + ms * 1000);
}

static void put_code(File *file, unsigned code, unsigned detail)
{
    array_push(&file->bytes, (char)(code | detail << 3));
}

/* `number` is the time since the last event in milliseconds, or an allocation's size. */
static void put_event(File *file, unsigned code, unsigned id, uint64_t number)
{
    put_code(file, code, id % 32);
    put(file, id / 32, code == ALLOCATION ? number : number * TICKS_PER_MS);
}

static void begin_block(File *file, int kind)
{
    file->block = file->bytes.count;
    array_resize(&file->bytes, file->block + 10);
    file->bytes.items[file->block] = (char)kind;
}

static void end_block(File *file)
{
    for (int i = 0; i < 4; i++)
        file->bytes.items[file->block + 2 + i] =
            (char)((file->bytes.count - file->block - 10) >> 8 * i);
}

static void end_with_clock(File *file, uint64_t ms)
{
    put_clock(file, ms);
    end_block(file);
}

static void put_assembly(File *file, unsigned id, const char *name)
{
    begin_block(file, 4);
    put_code(file, 2 | 8, 0);
    put(file, FIRST_TICK, FIRST_TICK, THREAD, id);
    put_text(file, formatted("%s, Version=2.0.0.0", name));
    put_text(file, name);
    put(file, 2, 0, 0, 0);
    put_text(file, "neutral");
    put_text(file, "null");
    put(file, 0);
    end_block(file);
}

static void put_names(File *file)
{
    static const struct {
        unsigned id, owner;
        const char *name;
    } classes[] = { { PROGRAM, APP, "App.Program" },
                    { ITEM, APP, "App.Item" },
                    { STRING, CORLIB, "System.String" } },
      methods[] = { { MAIN, PROGRAM, "Main ()" },
                    { WORK, PROGRAM, "Work (int)" },
                    { CONCAT, STRING, "Concat (string,string)" },
                    { INVOKE, PROGRAM, "runtime_invoke ()" } };

    begin_block(file, 3);
    put_clock(file, 0);
    put(file, THREAD);
    for (size_t i = 0; i < LENGTH(classes); i++) {
        put(file, classes[i].id, classes[i].owner);
        put_text(file, classes[i].name);
    }
    put(file, 0);
    for (size_t i = 0; i < LENGTH(methods); i++) {
        put(file, methods[i].id, methods[i].owner, methods[i].id == INVOKE);
        put_text(file, methods[i].name);
    }
    put(file, 0);
    end_with_clock(file, 0);
}

/* `directive` is 1 for allocations with their callers, or 2 for those with a valid stack. */
static File begin_file(unsigned directive)
{
    File file = { 0 };

    begin_block(&file, 1);
    put(&file, 1);
    put_text(&file, "mono");
    put(&file, 0x1919f);
    end_with_clock(&file, 0);
    begin_block(&file, 10);
    put_clock(&file, 0);
    put(&file, directive, 4, 5, 6, 0);
    end_with_clock(&file, 0);
    put_assembly(&file, APP, "app");
    put_assembly(&file, CORLIB, "mscorlib");
    put_names(&file);
    return file;
}

static void begin_events(File *file, uint64_t ms)
{
    begin_block(file, 6);
    put_clock(file, ms);
    put(file, THREAD, FIRST_TICK + ms * TICKS_PER_MS);
}

static void end_events(File *file, uint64_t ms)
{
    put_code(file, 0, 0);
    end_with_clock(file, ms);
}

static Slice end_file(File *file)
{
    begin_block(file, 2);
    put(file, 1);
    end_with_clock(file, 1000);
    scratch_bytes("log", text_slice(&file->bytes));
    until_test_ends(file->bytes.items);
    return text_slice(&file->bytes);
}

static const char *decoded(void)
{
    need_program("mprof-decoder");
    return shell_ok("mprof-decoder log | tr -s ' \\t' ' '");
}

static void put_calls(File *file)
{
    begin_events(file, 0);
    put_event(file, ENTER, INVOKE, 0);
    put_event(file, ENTER, MAIN, 0);
    put_event(file, ENTER, WORK, 100);
    put_event(file, ALLOCATION, ITEM, 24);
    put_event(file, ENTER, CONCAT, 50);
    put_event(file, ALLOCATION, STRING, 1000);
    end_events(file, 200);
    begin_events(file, 200);
    put_event(file, LEAVE, CONCAT, 0);
    put_event(file, LEAVE, WORK, 200);
    put_code(file, 7, 2); /* a collection of 7 ms */
    put(file, 1 << 8 | 1, 0);
    put_code(file, 7, 2 | 16);
    put(file, 1 << 8 | 1, 7 * TICKS_PER_MS);
    put_event(file, ENTER, WORK, 93);
    put_event(file, ALLOCATION, ITEM, 24);
    put_event(file, LEAVE, WORK, 100);
    put_event(file, LEAVE, MAIN, 200);
    put_event(file, LEAVE, INVOKE, 0);
    end_events(file, 800);
}

static void put_samples(File *file)
{
    begin_block(file, 7);
    put_clock(file, 800);
    put(file, 7, 0, 1, 0x1000, 0x1000, 0);
    put_text(file, "/usr/lib/libc.so.6");
    put(file, 0, WORK << 3 | 1, WORK << 3 | 1, 1 << 3 | 3, 1);
    put_text(file, "memcpy");
    put(file, 1 << 3 | 2, 0);
    end_with_clock(file, 800);
}

/* An item holds a string, and another is dead. */
static void put_heap_dump(File *file)
{
    begin_block(file, 8);
    put_clock(file, 900);
    put_clock(file, 901);
    put(file, 1);
    put_clock(file, 901);
    put(file, 0x8000 | 1, ITEM, 24, 1, 0x9000, ITEM << 2 | 2, 24, 0x9000 | 1, STRING, 1000, 0, 0);
    end_with_clock(file, 902);
}

static Slice write_everything(void)
{
    File file = begin_file(2);

    put_calls(&file);
    put_samples(&file);
    put_heap_dump(&file);
    return end_file(&file);
}

Test(mprof, calls_allocations_samples_and_a_heap_dump)
{
    const char *work = "App.Program:Main () > App.Program:Work (int)";

    write_everything();

    Answers tree = ask("log --view tree"), allocations = ask("log --view allocations");
    cr_expect_str_empty(warnings_of(tree));
    cr_expect_not(has_row(tree, "(wrapper) App.Program:runtime_invoke ()"));
    expect_answer(tree, "", "total", 800 * MILLISECOND);
    expect_answer(tree, work, "total", 400 * MILLISECOND);
    expect_answer(tree, work, "max", 300 * MILLISECOND);
    expect_answer(tree, work, "calls", 2);
    cr_expect_not(has_row(ask("log --time 0.45:1"), "System.String:Concat (string,string)"));
    expect_answer(allocations, "App.Item > App.Program:Work (int)", "total", 48);
    expect_answer(allocations, "System.String > App.Program:Work (int)", "total", 1000);
    expect_answer(ask("log --metric samples --system"), "memcpy", "self", 2);
    expect_answer(ask("log --view events"), "major", "duration", 7 * MILLISECOND);
    expect_answer(ask("log --view heap"), "App.Item", "total", 1024);

    const char *theirs = decoded();
    expect_contains(theirs, "(0.400000s, 2 calls) App.Program.Work (int)");
    expect_contains(theirs, "48 bytes (2 instances) from App.Program.Work (int)");
    expect_contains(theirs, "(2) [/usr/lib/libc.so.6]memcpy");
    expect_contains(theirs, "duration 7.000ms");
    expect_contains(theirs, "App.Item 24 bytes (24 freed)");
}

Test(mprof, stack_sections_give_allocations_their_stacks)
{
    File file = begin_file(2);

    begin_events(&file, 0);
    put_code(&file, 7, 9);
    put(&file, 0, 2, WORK << 1, MAIN << 1);
    put_event(&file, ALLOCATION, ITEM, 24);
    put_code(&file, 7, 9);
    put(&file, 1, 1, CONCAT << 1);
    put_event(&file, ALLOCATION, ITEM, 40);
    end_events(&file, 1);
    end_file(&file);

    Answers tree = ask("log --view tree");
    expect_answer(tree, "App.Program:Main () > App.Program:Work (int)", "total", 24);
    expect_answer(tree, "App.Program:Main () > System.String:Concat (string,string)", "total", 40);
    expect_contains(decoded(),
                    "24 bytes (1 instances) inside\n App.Program.Work (int)\n App.Program.Main ()");
}

Test(mprof, an_allocation_may_carry_only_its_caller)
{
    File file = begin_file(1);

    begin_events(&file, 0);
    put_event(&file, ALLOCATION, ITEM, 24);
    put(&file, WORK);
    end_events(&file, 1);
    end_file(&file);
    expect_answer(ask("log --view allocations"), "App.Item > App.Program:Work (int)", "total", 24);
    expect_contains(decoded(), "24 bytes (1 instances) from App.Program.Work (int)");
}

Test(mprof, callers_follow_their_hit)
{
    File file = begin_file(2);

    begin_block(&file, 7);
    put_clock(&file, 0);
    put(&file, CONCAT << 3 | 1, 2 << 3 | 5, WORK << 3 | 1, 7, 0, 0, MAIN << 3 | 1, MAIN << 3 | 1,
        0);
    end_with_clock(&file, 0);
    end_file(&file);

    Answers tree = ask("log --view tree");
    expect_answer(tree, "", "total", 2);
    expect_answer(
        tree, "App.Program:Main () > App.Program:Work (int) > System.String:Concat (string,string)",
        "self", 1);
}

Test(mprof, the_last_heap_summary_gives_what_is_live)
{
    File file = begin_file(2);

    for (unsigned collection = 1; collection <= 2; collection++) {
        begin_block(&file, 9);
        put_clock(&file, collection);
        put(&file, collection, ITEM, 10 * collection, 240 * collection, 1, 24, 0);
        end_with_clock(&file, collection);
    }
    end_file(&file);
    expect_answer(ask("log --view allocations"), "App.Item", "total", 480);
}

Test(mprof, logs_that_were_joined_add_up)
{
    write_everything();

    Answers tree = ask("<(cat log log) --view tree");
    expect_answer(tree, "", "total", 2 * 800 * MILLISECOND);
    cr_expect_str_empty(warnings_of(tree));
}

Test(mprof, damage)
{
    Slice whole = write_everything();

    expect_cuts_noticed(whole, 16, whole.length, (int)whole.length - 16);
    expect_flips_survived(whole, 1000);
}
