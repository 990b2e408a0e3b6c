#include "support/screen.h"
#include "ui/keymap.h"

TestSuite(keys, .init = enter_scratch);

static Keymap default_keymap(void)
{
    Keymap keymap;
    Error err;

    cr_assert(keymap_init(&keymap, &(Settings){ 0 }, &err), "%s", err.message);
    return keymap;
}

Test(keys, no_key_or_name_is_taken_twice)
{
    Keymap keymap = default_keymap();

    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++) {
        Scope scope = bindings[action].scope;
        Scopes scopes = IN(scope) | IN(SCOPE_MOVE) | IN(SCOPE_ALWAYS) |
                        (scope < SCOPE_START ? IN(SCOPE_START) - 1 : 0);

        for (const Key *key = keymap.keys[action]; *key; key++)
            cr_expect_eq(keymap_find(&keymap, scopes, *key), action, "%s", bindings[action].name);
        for (Action other = ACT_NONE + 1; other < action; other++)
            cr_expect_str_neq(bindings[action].name, bindings[other].name);
    }
}

static void add_table(Text *out, Scope scope)
{
    text_format(out, "\n## %s\n\n| Keys | Action | |\n|---|---|---|\n", scope_titles[scope]);
    for (Action action = ACT_NONE + 1; action < ACTION_COUNT; action++) {
        Slice keys = slice_of(bindings[action].keys);

        if (bindings[action].scope != scope)
            continue;
        text_format(out, "|");
        for (Slice key; (key = take_word(&keys)).length;)
            text_format(out, " `%.*s`", SLICE_SHOWN(key));
        text_format(out, " | `%s` | %s |\n", bindings[action].name, bindings[action].help);
    }
}

Test(keys, the_manual_ends_with_the_key_table)
{
    const char *path = source_file("docs/keys.md");
    Slice manual = file_content(path);
    Text wanted = { 0 };

    text_add(&wanted, slice_head(manual, slice_find(manual, "\n## ")));
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        add_table(&wanted, scope);
    if (getenv("PROWL_REWRITE_DOCS"))
        shell_ok("cp %s %s", scratch_bytes("keys.md", text_slice(&wanted)), path);
    cr_expect(slice_equal(file_content(path), text_slice(&wanted)),
              "docs/keys.md is out of date; run this test with PROWL_REWRITE_DOCS=1");
    array_free(&wanted);
}

static Screen *browse_with_settings(const char *settings)
{
    shell_ok("mkdir -p config/prowl");
    scratch_text("config/prowl/config", settings);
    scratch_text("app", "main;load 60\nmain;draw 40\n");
    return screen_browse(80, 24, "app");
}

Test(keys, settings_rebind_them)
{
    Screen *screen = browse_with_settings("[keys]\nfocus = d F5\ndown = Ctrl-N\n");

    wait_for(screen, "d focus");
    screen_press(screen, "j f Ctrl-N d");
    wait_for_match(screen, "hidden · focus draw$");
    screen_quit(screen);
}

Test(keys, a_mistake_is_named_and_prowl_goes_on)
{
    Screen *screen = browse_with_settings("[keys]\nfocus = F5\nquit = Banana\n");

    wait_for(screen, "config:3:");
    wait_for(screen, "F5 focus");
    screen_quit(screen);
}
