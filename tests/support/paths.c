#include "support/paths.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <unistd.h>

#include "util/text.h"

static ARRAY(void *) kept;
static const char *scratch;
static pid_t scratch_owner;

void *until_test_ends(void *block)
{
    array_push(&kept, block);
    return block;
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    cr_assert(length >= 0);
    return until_test_ends(text);
}

const char *prowl_program(void)
{
    return BUILD_DIR "/prowl";
}

const char *plain_prowl_program(void)
{
    return PLAIN_BUILD_DIR "/prowl";
}

const char *plain_build_dir(void)
{
    return PLAIN_BUILD_DIR;
}

const char *source_file(const char *relative)
{
    return formatted("%s/%s", SOURCE_DIR, relative);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name)
{
    if (!scratch) {
        scratch = mkdtemp(until_test_ends(xstrdup("/tmp/prowl-test-XXXXXX")));
        cr_assert_not_null(scratch);
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return formatted("%s/%s", scratch, name);
}

const char *scratch_bytes(const char *name, Slice content)
{
    const char *path = scratch_file(name);
    FILE *file = fopen(path, "we");

    cr_assert_not_null(file, "cannot write %s", path);
    cr_assert_eq(fwrite(content.data, 1, content.length, file), content.length);
    cr_assert_eq(fclose(file), 0);
    return path;
}

const char *scratch_text(const char *name, const char *content)
{
    return scratch_bytes(name, slice_of(content));
}

Slice file_content(const char *path)
{
    FILE *file = fopen(path, "re");
    Text content = { 0 };
    char block[1 << 16];

    cr_assert_not_null(file, "cannot read %s", path);
    for (size_t count; (count = fread(block, 1, sizeof block, file));)
        text_add(&content, (Slice){ block, count });
    fclose(file);
    text_string(&content);
    return (Slice){ until_test_ends(content.items), content.count };
}
