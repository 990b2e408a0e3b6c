/* prowl run and prowl attach on a terminal, with real programs. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "support/screen.h"
#include "support/script.h"

/* The worker takes its orders from a FIFO, and ends when the test lets go of that. */
#define WORKER "--mode calls -- sh -c 'echo $$ > pid; exec ./worker <in >out'"
#define SLEEPER "-- sh -c 'echo $$ > pid; echo asleep; exec sleep 100'"

static int orders = -1;

static void prepare_worker(void)
{
    build_worker();
    script("mkfifo in");
    orders = open("in", O_RDWR | O_CLOEXEC);
}

static void work(char letter)
{
    cr_assert_eq(write(orders, (char[]){ letter, '\n' }, 2), 2);
    script(formatted("await grep 'did %c' out", letter));
}

static int program_pid(void)
{
    return atoi(script("await test -s pid; cat pid"));
}

static void await_program_end(void)
{
    script("await gone $(<pid)");
}

static void answer_quit(Screen *screen, const char *answer)
{
    screen_press(screen, "q");
    wait_for(screen, "y end it");
    screen_press(screen, answer);
}

static void end_and_quit(Screen *screen)
{
    answer_quit(screen, "y");
    cr_expect_eq(screen_finish(screen), 0);
    cr_expect(screen_is_restored(screen));
}

static Screen *start_on_output(const char *arguments)
{
    Screen *screen = screen_start(80, 24, "prowl run %s", arguments);

    wait_for(screen, "● logging");
    screen_press(screen, "0");
    wait_for(screen, "Enter type");
    return screen;
}

/* Where the tree unfolds depends on the timing; this pane lists every function. */
static void show_stats(Screen *screen)
{
    wait_for(screen, "2 Stats");
    screen_press(screen, "2");
}

static Screen *start_on_stats(void)
{
    prepare_worker();

    Screen *screen = screen_start(80, 24, "prowl run -o x.prowl " WORKER);
    work('a');
    show_stats(screen);
    wait_for(screen, "apples");
    return screen;
}

static void log_period(Screen *screen, int period, char letter)
{
    screen_press(screen, "r");
    wait_for(screen, formatted("period %d", period));
    work(letter);
    screen_press(screen, "r");
    wait_for(screen, "○ paused");
}

Test(live, r_logs_just_the_stretch_between_two_presses)
{
    prepare_worker();

    Screen *screen = screen_start(80, 24, "prowl run --paused " WORKER);
    wait_for(screen, "○ paused");
    work('a');
    log_period(screen, 1, 'b');
    work('c');
    close(orders);
    wait_for(screen, "exited");
    show_stats(screen);
    wait_for(screen, "berries");
    expect_lacks(screen_text(screen), "apples");
    expect_lacks(screen_text(screen), "cherries");
    screen_quit(screen);
}

Test(live, a_period_becomes_the_baseline)
{
    prepare_worker();

    Screen *screen = screen_start(100, 24, "prowl run --paused " WORKER);
    wait_for(screen, "○ paused");
    log_period(screen, 1, 'a');
    log_period(screen, 2, 'b');
    show_stats(screen);
    wait_for(screen, "berries");
    screen_press(screen, "b 1");
    wait_for(screen, "period 2 against period 1");
    wait_for_match(screen, "^ +-.* 0 ns +apples");
    wait_for_match(screen, "^ +\\+.* 0 ns .* berries");

    /* A period is not compared with itself. */
    screen_press(screen, "p 1");
    wait_for_match(screen, " · period 1$");
    wait_until_gone(screen, "berries");
    wait_for(screen, "apples");
    end_and_quit(screen);
}

Test(live, periods_are_shown_together_or_alone)
{
    prepare_worker();

    Screen *screen = screen_start(80, 24, "prowl run --paused " WORKER);
    wait_for(screen, "○ paused");
    log_period(screen, 1, 'a');
    log_period(screen, 2, 'b');
    show_stats(screen);
    wait_for(screen, "apples");
    wait_for(screen, "berries");
    screen_press(screen, "p");
    wait_for(screen, "Period 2");
    screen_press(screen, "2");
    wait_until_gone(screen, "Period 1");
    wait_until_gone(screen, "apples");
    wait_for(screen, "berries");
    end_and_quit(screen);
}

Test(live, updates_keep_the_selection_and_z_holds_them_back)
{
    Screen *screen = start_on_stats();

    screen_press(screen, "/ a p p l e s Enter");
    wait_for_detail(screen, "apples");
    work('b');
    wait_for(screen, "berries");
    wait_for_detail(screen, "apples");

    screen_press(screen, "z");
    wait_for(screen, "frozen");
    work('c');
    script("logged() { prowl report x.prowl | grep cherries; }; await logged");
    screen_press(screen, "s");
    wait_until_gone(screen, "system hidden");
    expect_lacks(screen_text(screen), "cherries");
    screen_press(screen, "z");
    wait_for(screen, "cherries");
    end_and_quit(screen);
}

Test(live, keys_go_to_the_program_until_escape_or_its_end)
{
    Screen *screen = start_on_output("-- sh -c 'read word; echo \"got $word\"; read x; exit 3'");

    screen_press(screen, "Enter q r Enter Esc");
    wait_for(screen, "got qr");
    wait_for(screen, "Enter type");
    screen_press(screen, "Enter Enter");
    wait_for(screen, "exited with status 3");
    wait_for(screen, "R run again");
    screen_press(screen, "0");
    wait_for(screen, "got qr");
    wait_until_gone(screen, "Enter type");
    screen_press(screen, "O");
    wait_until_gone(screen, "exited");
    screen_quit(screen);
}

Test(live, what_a_program_prints_stays_text)
{
    scratch_text("noise", "\033]0;title\a\033[2J\033[31mred\033[0m \xff\xc2\x9b"
                          "1m\033[6n end\n");

    Screen *screen = start_on_output("-- sh -c 'cat noise; exec sleep 100'");
    wait_for_match(screen, "red .* end");
    cr_expect_not(slice_contains(screen_received(screen), "]0;title"));
    cr_expect_not(slice_contains(screen_received(screen), "\xc2\x9b"));
    cr_expect_not(slice_contains(screen_received(screen), "[6n"));
    end_and_quit(screen);
}

Test(live, wrapped_output_is_scrolled_and_searched_to_its_start)
{
    script("for i in {1..15}; do printf 'Line%d %0100d\\n' $i 0; done >long");

    Screen *screen = start_on_output("-- sh -c 'cat long; exec sleep 100'");
    wait_for(screen, "Line15 ");
    screen_press(screen, "g");
    wait_for(screen, "Line1 ");
    wait_for_detail(screen, "scrolled back");
    screen_press(screen, "G");
    wait_until_gone(screen, "scrolled back");
    screen_press(screen, "/ l i n e 2 Enter");
    wait_for_detail(screen, "scrolled back");
    cr_expect_neq(screen_cell_of(screen, "Line2 ").background,
                  screen_cell_of(screen, "Line3 ").background);
    end_and_quit(screen);
}

Test(live, keys_work_during_a_flood)
{
    Screen *screen = start_on_output("-- yes flooding");

    wait_for(screen, "flooding\n flooding");
    screen_press(screen, "r");
    wait_for(screen, "○ paused");
    end_and_quit(screen);
}

Test(live, k_stops_and_r_runs_again_into_a_new_log)
{
    Screen *screen = start_on_output("-o first.prowl " SLEEPER);
    int first = program_pid();

    screen_press(screen, "K");
    wait_for(screen, "End the program?");
    screen_press(screen, "y");
    wait_for(screen, "exited: Terminated");
    script("gone $(<pid); rm pid");
    screen_press(screen, "R");
    wait_for_match(screen, "prowl  sh-2[0-9-]*\\.prowl .*logging");
    cr_expect_neq(program_pid(), first);
    end_and_quit(screen);
    script("gone $(<pid); test -s first.prowl");
}

Test(live, says_why_the_program_did_not_start)
{
    Screen *screen = screen_start(80, 24, "prowl run ./missing");

    wait_for(screen, "cannot start ./missing");
    screen_press(screen, "q");
    cr_expect_eq(screen_finish(screen), 1);
}

Test(live, a_program_that_was_left_is_taken_up_again)
{
    Screen *first = start_on_output(SLEEPER);
    int pid = program_pid();

    answer_quit(first, "n");
    wait_until_gone(first, "y end it");
    answer_quit(first, "l");
    cr_expect_eq(screen_finish(first), 0);
    expect_contains(screen_text(first), formatted("prowl attach %d", pid));

    Screen *second = screen_start(80, 24, "prowl attach %d", pid);
    wait_for(second, "○ paused");
    screen_press(second, "0 r");
    wait_for(second, "asleep");
    wait_for(second, "period 2");
    end_and_quit(second);
    await_program_end();
}

Test(live, a_hang_up_ends_the_program_and_keeps_the_log)
{
    prepare_worker();

    Screen *screen = screen_start(80, 24, "prowl run -o x.prowl " WORKER);
    work('a');
    screen_hang_up(screen);
    await_program_end();
    expect_contains(script("prowl report x.prowl"), "apples");
}

Test(live, with_keep_a_program_outlives_a_killed_prowl)
{
    Screen *first = start_on_output("--keep " SLEEPER);
    int pid = program_pid();

    kill(screen_pid(first), SIGKILL);
    screen_finish(first);

    Screen *second = screen_start(80, 24, "prowl attach %d", pid);
    wait_for(second, "○ paused");
    end_and_quit(second);
    await_program_end();
}

Test(live, a_growing_log_is_followed)
{
    prepare_worker();

    Screen *recorder = screen_start(80, 24, "prowl record -o x.prowl " WORKER);
    work('a');

    Screen *screen = screen_start(80, 24, "prowl x.prowl");
    wait_for(screen, "following");
    show_stats(screen);
    work('b');
    wait_for(screen, "berries");
    close(orders);
    cr_expect_eq(screen_finish(recorder), 0);
    wait_until_gone(screen, "following");
    screen_quit(screen);
}

Test(live, a_save_never_replaces_a_log_that_is_being_written)
{
    Screen *screen = start_on_stats();

    screen_press(screen, "w Enter");
    wait_for_detail(screen, "x.prowl is being recorded");
    work('b');
    end_and_quit(screen);
    expect_contains(script("prowl report x.prowl"), "berries");
}

Test(live, a_log_that_is_deleted_or_cut_says_so_and_can_be_saved)
{
    Screen *screen = start_on_stats();
    int log = open("x.prowl", O_WRONLY | O_CLOEXEC);

    unlink("x.prowl");
    wait_for_detail(screen, "was deleted");
    work('b');
    wait_for(screen, "berries");
    screen_press(screen, "r");
    wait_for(screen, "○ paused");
    cr_assert_eq(ftruncate(log, 0), 0);
    wait_for_detail(screen, "was cut");
    screen_press(screen, "w Enter");
    wait_for_detail(screen, "Wrote x.prowl");
    end_and_quit(screen);
    expect_contains(script("prowl report x.prowl"), "berries");
}

Test(live, logging_off_comes_back_from_another_log)
{
    Screen *screen = start_on_stats();

    scratch_text("other", "main;elsewhere 1\n");
    screen_press(screen, "o o t h e r Enter");
    wait_for_match(screen, "prowl  other .*● logging");
    screen_press(screen, "r");
    wait_for_match(screen, "prowl  x.prowl .*○ paused");
    close(orders);
    wait_for(screen, "exited");
    screen_press(screen, "o o t h e r Enter");
    wait_for_match(screen, "prowl  other$");
    screen_quit(screen);
}

Test(live, s_shows_the_heap_of_a_mono_program)
{
    need_program("mcs");
    scratch_text("Hoard.cs", "class Hoard { static Hoard[] all = new Hoard[100000];"
                             " static void Main() { System.Console.WriteLine(all.Length);"
                             " System.Threading.Thread.Sleep(100000); } }");
    script("mcs Hoard.cs");

    Screen *screen = start_on_output("Hoard.exe");
    wait_for(screen, "100000");
    screen_press(screen, "S");
    wait_for(screen, "Hoard[]");
    end_and_quit(screen);
}
