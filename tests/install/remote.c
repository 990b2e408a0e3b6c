/* prowl as it is met on a server: through ssh, and inside tmux and screen. */
#include <arpa/inet.h>
#include <signal.h>
#include <unistd.h>

#include "support/answers.h"
#include "support/screen.h"

static int free_port(void)
{
    struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);

    cr_assert_eq(bind(fd, (struct sockaddr *)&address, size), 0);
    cr_assert_eq(getsockname(fd, (struct sockaddr *)&address, &size), 0);
    close(fd);
    return ntohs(address.sin_port);
}

/* In debug mode sshd serves one connection and ends, so nothing outlives the test. */
static const char *start_sshd(void)
{
    int port = free_port();

    need_program("sshd");
    shell_ok("ssh-keygen -q -N '' -t ed25519 -f host && ssh-keygen -q -N '' -t ed25519 -f user && "
             "{ ((UID)) || mkdir -p /run/sshd; }");

    Screen *server = screen_start(
        200, 50,
        "$(command -v sshd) -d -f /dev/null -h $PWD/host -o ListenAddress=127.0.0.1:%d"
        " -o AuthorizedKeysFile=$PWD/user.pub -o StrictModes=no -o PidFile=none -o UsePAM=yes",
        port);
    wait_for(server, "Server listening");
    return formatted("ssh -tt -F /dev/null -i user -p %d -o StrictHostKeyChecking=no -o "
                     "UserKnownHostsFile=/dev/null 127.0.0.1",
                     port);
}

Test(remote, a_log_is_whole_after_the_connection_drops)
{
    need_program("mcs");
    shell_ok("mcs -out:Shop.exe $SOURCE/samples/shop/Shop.cs");

    Screen *screen = screen_start(
        80, 24,
        "%s \"cd $PWD; XDG_STATE_HOME=$PWD/state XDG_CONFIG_HOME=$PWD TERM=unheard-of LANG=C"
        " %s run --paused -o log.prowl -- Shop.exe 100000 100000\"",
        start_sshd(), prowl_program());
    wait_for(screen, "paused");
    screen_press(screen, "r");
    wait_for(screen, "logging");
    wait_for(screen, "1 Calls");
    screen_press(screen, "1");
    wait_for(screen, "IsSku");
    screen_press(screen, "r");
    wait_for(screen, "paused");
    screen_press(screen, "2");
    wait_for(screen, "Called by");
    screen_resize(screen, 160, 50);
    wait_for_match(screen, "^.{140,}");
    screen_press(screen, "y r");
    wait_for(screen, "period 2");
    expect_contains(
        formatted("%.*s", (int)screen_received(screen).length, screen_received(screen).data),
        "\x1b]52;c;");
    kill(screen_pid(screen), SIGKILL);

    shell_ok(
        "until prowl report log.prowl 2>&1 > /dev/null | cmp -s - /dev/null; do sleep 0.1; done");
    cr_expect_gt(answer(ask("log.prowl --period 1"), "Shop.Validator:IsSku (string)", "total"), 0);
    expect_contains(file_content("state/prowl/history").data, "log.prowl");
}

static void browse_under(const char *wrapper, const char *fold_mark)
{
    Screen *screen = screen_start(80, 24, "%s prowl $SOURCE/samples/shop/calls.mlpd.gz", wrapper);

    wait_for(screen, formatted("%s Validator.IsSku", fold_mark));
    screen_press(screen, "Up Left");
    wait_until_gone(screen, "Regex.IsMatch");
    screen_press(screen, "Tab");
    wait_for(screen, "Called by");
    screen_press(screen, "q");
    cr_expect_eq(screen_finish(screen), 0);
}

Test(remote, inside_tmux)
{
    need_program("tmux");
    browse_under("tmux -u -f /dev/null -S socket new-session", "▾");
}

Test(remote, inside_screen)
{
    need_program("screen");
    browse_under("env SCREENDIR=$PWD/sockets screen -U -c /dev/null", "▾");
}

Test(remote, with_the_linux_consoles_terminfo_in_the_c_locale)
{
    browse_under("env TERM=linux LC_ALL=C", "");
}
