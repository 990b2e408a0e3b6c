/* Kinds of terminal, signals, and text that must stay text. */
#include <signal.h>

#include "support/screen.h"

static void write_profile(void)
{
    enter_scratch();
    scratch_text("app", "main;load;scan 60\nmain;draw 40\n");
}

TestSuite(terminal, .init = write_profile);

static Screen *browse_with(const char *environment)
{
    Screen *screen = screen_start(80, 24, "env %s prowl app", environment);

    screen_wait_for_load(screen);
    return screen;
}

static bool sent_only_ascii(const Screen *screen)
{
    Slice bytes = screen_received(screen);

    for (size_t i = 0; i < bytes.length; i++)
        if (bytes.data[i] & 0x80)
            return false;
    return true;
}

Test(terminal, colours_follow_the_terminal)
{
    Screen *rich = browse_with(""), *basic = browse_with("TERM=xterm"),
           *plain = browse_with("NO_COLOR=1");

    cr_expect_gt(screen_cell_of(rich, "scan").background, 15);
    cr_expect_eq(screen_cell_of(rich, "draw").background, -1);
    cr_expect_eq(screen_cell_of(rich, "draw").foreground, -1);
    cr_expect_eq(screen_cell_of(basic, "scan").background, 4);
    cr_expect(screen_cell_of(plain, "scan").reverse);
    for (int i = 0; i < 80 * 24; i++) {
        cr_assert_lt(screen_cell(basic, i % 80, i / 80).foreground, 8);
        cr_assert_eq(screen_cell(plain, i % 80, i / 80).foreground, -1);
        cr_assert_eq(screen_cell(plain, i % 80, i / 80).background, -1);
    }
}

Test(terminal, draws_ascii_where_utf8_is_missing)
{
    static const char *const environments[] = { "LANG=C", "TERM=linux", "TERM=vt100" };

    for (size_t i = 0; i < LENGTH(environments); i++) {
        Screen *screen = browse_with(environments[i]);

        wait_for_match(screen, "100.0% ######## .* v main");
        cr_expect(sent_only_ascii(screen), "%s", environments[i]);
        screen_quit(screen);
    }
}

Test(terminal, copes_with_what_ssh_brings_along)
{
    static const char *const environments[] = {
        "TERM=never-heard-of-it", "TERM=screen",        "TERM=tmux-256color", "-u TERM",
        "LANG=xx_XX.UTF-8",       "LINES=5 COLUMNS=20",
    };

    for (size_t i = 0; i < LENGTH(environments); i++) {
        Screen *screen = browse_with(environments[i]);

        wait_for(screen, "▾ main");
        screen_press(screen, "End");
        wait_for_detail(screen, "draw");
        screen_quit(screen);
    }
}

Test(terminal, refuses_what_it_cannot_draw_on)
{
    Screen *screen = screen_start(80, 24, "TERM=dumb prowl app");
    Result detached = shell("setsid -w prowl app");

    cr_expect_eq(screen_finish(screen), 1);
    expect_contains(screen_text(screen), "prowl report");
    cr_expect_eq(detached.status, 1);
    expect_contains(detached.err, "there is no terminal");
}

Test(terminal, survives_any_size)
{
    Screen *screen = browse_with("");

    screen_resize(screen, 1, 1);
    screen_press(screen, "2 ? j Esc t Esc o a Esc 1");
    screen_resize(screen, 0, 0);
    screen_resize(screen, 300, 70);
    wait_for_detail(screen, "scan");
    screen_mouse(screen, MOUSE_CLICK, 290, 4);
    wait_for_detail(screen, "main");
    screen_quit(screen);
}

Test(terminal, is_restored_after_a_signal)
{
    static const int signals[] = { SIGTERM, SIGINT, SIGABRT };

    for (size_t i = 0; i < LENGTH(signals); i++) {
        Screen *screen = screen_start(80, 24, "ulimit -c 0; exec prowl app");

        screen_wait_for_load(screen);
        cr_expect_not(screen_is_restored(screen));
        kill(screen_pid(screen), signals[i]);
        cr_expect_eq(screen_finish(screen), signals[i] == SIGABRT ? 128 + SIGABRT : 0);
        cr_expect(screen_is_restored(screen), "%s", strsignal(signals[i]));
    }
}

/* The memory ends before the line reaches its own limit. */
Test(terminal, says_so_when_memory_ends)
{
    Screen *screen = screen_start(80, 24,
                                  "{ yes 'main 1' | head -50000; yes | tr -d '\\n'; } | (ulimit -v "
                                  "50000; %s --max-memory 1G -)",
                                  plain_prowl_program());

    cr_expect_eq(screen_finish(screen), 1);
    cr_expect(screen_is_restored(screen));
    expect_contains(screen_text(screen), "prowl: out of memory");
}

Test(terminal, ends_on_a_hang_up)
{
    cr_expect_eq(screen_hang_up(browse_with("")), 0);
}

Test(terminal, suspends_and_resumes)
{
    Screen *screen = screen_start(80, 24, "set -m; cat app | prowl -; echo stopped; read; fg");

    screen_wait_for_load(screen);
    screen_press(screen, "Ctrl-Z");
    wait_for(screen, "stopped");
    cr_expect(screen_is_restored(screen));
    screen_resize(screen, 100, 30);
    screen_press(screen, "Enter");
    wait_for_detail(screen, "scan");
    screen_click_on(screen, "draw");
    wait_for_detail(screen, "draw");
    screen_quit(screen);
}

Test(terminal, pasted_text_is_never_keys)
{
    Screen *screen = browse_with("");

    screen_type(screen, "\033[200~dq\r\033[201~/\033[200~dr\raw\033[201~");
    wait_for(screen, "Search: draw");
    expect_lacks(screen_text(screen), "drop");
    screen_press(screen, "Esc");
    screen_quit(screen);
}

/* A slow line can split the closing mark, which then falls apart into keys. */
Test(terminal, ctrl_c_gets_out_of_a_paste_that_never_ends)
{
    Screen *screen = browse_with("");

    screen_type(screen, "\033[200~text");
    screen_press(screen, "Ctrl-C");
    screen_expect_clean_end(screen);
}

Test(terminal, recovers_from_an_endless_sequence)
{
    Screen *screen = browse_with("");

    screen_type(screen, formatted("\033[%01000d", 0));
    screen_press(screen, "1 G");
    wait_for_detail(screen, "draw");
    screen_quit(screen);
}

Test(terminal, odd_names_stay_text)
{
    scratch_text("odd",
                 "main;a\033]0\007\033[31mred 5\nmain;漢字漢字 4\nmain;e\xcc\x81t\xff\xc2\x9b"
                 "e 3\n");
    shell_ok("printf 'main;%%s 2\\n' $(printf '字%%.0s' {1..90}) >>odd; echo 'main;last 1' >>odd");

    Screen *screen = screen_browse(80, 24, "odd");
    wait_for_match(
        screen,
        "a\\?]0\\?\\?\\[31mred\n.* 漢字漢字\n.* e\xcc\x81t.*\\?e\n.* (字)+…(字)+\n +1 .* last\n");
    cr_expect_not(slice_contains(screen_received(screen), "\033]0"));
    screen_quit(screen);
}

/* Returns the bytes sent until the detail line shows that text. */
static size_t bytes_for(Screen *screen, const char *keys, const char *detail)
{
    size_t before = screen_received(screen).length;

    screen_press(screen, keys);
    wait_for_detail(screen, detail);
    return screen_received(screen).length - before;
}

Test(terminal, sends_little)
{
    shell_ok("for i in {10..60}; do echo \"main;function_number_$i $((1000 - i))\"; done >wide");

    Screen *screen = screen_browse(80, 24, "wide");
    bytes_for(screen, "g j j", "number_11");
    cr_expect_leq(bytes_for(screen, "j", "number_12"), 200);
    bytes_for(screen, "G k k k k k k k k k k k k k k k k k", "number_43");
    cr_expect_leq(bytes_for(screen, "k", "number_42"), 400);
    screen_quit(screen);
}
