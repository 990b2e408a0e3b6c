#include "record/mono/site.h"

#include <ctype.h>
#include <dirent.h>
#include <libgen.h>
#include <unistd.h>

#include "record/installed.h"
#include "record/mono/runtime.h"
#include "util/environment.h"
#include "util/file.h"
#include "util/text.h"

#define LOOPBACK "127.0.0.1"
#define XSP "xsp4"

bool is_page(const char *path)
{
    Slice name = slice_of(path), extension = slice_tail(name, slice_find_last(name, '.'));

    return slice_is_nocase(extension, ".aspx") || slice_is_nocase(extension, ".ashx") ||
           slice_is_nocase(extension, ".asmx");
}

/* What only the top folder of an application has. */
static bool marks_root(const char *name)
{
    return strcasecmp(name, "Global.asax") == 0 || strcasecmp(name, "App_Code") == 0;
}

static bool is_configuration(const char *name)
{
    return strcasecmp(name, "web.config") == 0;
}

static bool folder_has(const char *folder, bool (*wanted)(const char *name))
{
    DIR *entries = opendir(folder);
    bool found = false;

    if (!entries)
        return false;
    for (const struct dirent *entry; !found && (entry = readdir(entries));)
        found = wanted(entry->d_name);
    closedir(entries);
    return found;
}

bool is_site(const char *folder)
{
    return folder_has(folder, is_page) || folder_has(folder, is_configuration) ||
           folder_has(folder, marks_root);
}

/* The length of the nearest folder above `path` that has such an entry, or 0. */
static size_t nearest_folder_with(const char *path, bool (*wanted)(const char *name))
{
    char *folder = xstrdup(path), *slash;

    while ((slash = strrchr(folder, '/'))) {
        *slash = '\0';
        if (folder_has(folder, wanted))
            break;
    }

    size_t length = strlen(folder);
    free(folder);
    return length;
}

/* Subfolders may have a web.config of their own, so that counts only for want of a surer sign. */
static size_t root_length(const char *path)
{
    if (!is_page(path))
        return strlen(path);

    size_t length = nearest_folder_with(path, marks_root);
    if (length == 0)
        length = nearest_folder_with(path, is_configuration);
    return length ? length : MAX(slice_find_last(slice_of(path), '/'), 1);
}

static char *address_of(uint16_t port, const char *page)
{
    Text address = { 0 };

    text_format(&address, "http://" LOOPBACK ":%u/", port);
    for (const char *c = page + (*page == '/'); *c; c++)
        text_format(&address, (isascii(*c) && isalnum(*c)) || strchr("/-._~", *c) ? "%c" : "%%%02X",
                    (unsigned char)*c);
    text_string(&address);
    return address.items;
}

static bool use_own_host(Launch *launch, Error *err)
{
    char *host = installed_path("prowl-host.exe");

    if (!host)
        return fail(err, "this prowl was built without its ASP.NET host; install mono-mcs and "
                         "libmono-system-web4.0-cil, and build it again");

    bool usable = launch_with_mono(launch, host, err);
    environment_append(&launch->environment, "MONO_PATH", ":", dirname(host));
    free(host);
    return usable;
}

static void use_xsp(Launch *launch)
{
    launch->executable = launch_search(launch, XSP);
    strings_add(&launch->arguments, XSP);
    strings_add(&launch->arguments, "--nonstop");
    strings_add(&launch->arguments, "--address");
    strings_add(&launch->arguments, LOOPBACK);
    launch->is_ready = true;
}

static bool serve(Launch *launch, bool with_xsp, Error *err)
{
    if (!launch_choose_port(launch, err))
        return false;
    if (with_xsp)
        use_xsp(launch);
    else if (!use_own_host(launch, err))
        return false;

    char *path = absolute_path(launch->file);
    char *root = xstrndup(path, root_length(path));
    char *port = xformat("%u", launch->port);

    strings_add(&launch->arguments, "--port");
    strings_add(&launch->arguments, port);
    strings_add(&launch->arguments, "--root");
    strings_add(&launch->arguments, root);
    launch->address = address_of(launch->port, path + strlen(root));
    free(port);
    free(root);
    free(path);
    return true;
}

bool site_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err)
{
    const StringList *command = launch->command;

    if (launch->chore_status != NO_CHORE)
        return serve(launch, launch->chore_status == 0, err);
    if (!is_page(launch->file) && !is_site(launch->file))
        return fail(err, "%s is a folder, but no ASP.NET site: it has no page and no web.config",
                    command->items[0]);
    if (command->count > 1)
        return fail(err, "a site takes no arguments, such as %s; put prowl's options before %s",
                    command->items[1], command->items[0]);

    /* System.Web would compile the pages under a predictable name in /tmp, and leave them there. */
    environment_set(&launch->environment, "TMPDIR", scratch);

    char *xsp = launch_search(launch, XSP);
    if (!xsp)
        return serve(launch, false, err);
    strings_add(&chore->arguments, xsp);
    strings_add(&chore->arguments, "--version");
    chore->is_quiet = true;
    free(xsp);
    return true;
}
