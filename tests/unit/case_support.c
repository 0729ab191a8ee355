#include "case_support.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

int scratch_enter(void **state)
{
    const char *tmp = getenv("TMPDIR");
    char *dir = path_join(tmp ? tmp : "/tmp", "clbugd-case-XXXXXX");
    *state = dir;
    return mkdtemp(dir) ? chdir(dir) : -1;
}

int scratch_leave(void **state)
{
    AUTO_FREE char *dir = *state;
    return chdir("/") < 0 ? -1 : dir_remove(dir);
}

void put(const char *path, const char *text)
{
    assert_int_equal(file_write(path, text, strlen(text), NULL), 0);
}

struct kernel_case *parse(const char *text)
{
    struct kernel_case *c = NULL;
    struct error error;
    if (case_parse(text, "a.cl", &c, &error) < 0)
        fail_msg("%s in:\n%s", error.message, text);
    return c;
}

struct kernel_case *load(const char *path)
{
    struct kernel_case *c = NULL;
    struct error error;
    if (case_load(path, &c, &error) < 0)
        fail_msg("%s", error.message);
    return c;
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

void assert_refused(const char *path, const char *place, const char *cause)
{
    struct kernel_case *c = NULL;
    struct error error;
    if (case_load(path, &c, &error) == 0)
        fail_msg("%s was accepted, despite: %s", path, cause);
    assert_holds(error.message, cause);
    assert_holds(error.message, place);
}

void assert_data(const struct data *d, const char *expected)
{
    AUTO_BUF text = { 0 };
    value_type_write(d->type, &text);
    buf_addf(&text, "[%zu]", d->count);
    for (size_t i = 0; d->bytes && i < data_components(d); i++) {
        buf_addc(&text, ' ');
        scalar_write(d->type.scalar, d->bytes + data_offset(d, i), &text);
    }
    assert_string_equal(text.data, expected);
}

void assert_survives(const struct kernel_case *c)
{
    AUTO_FREE char *text = case_write(c);
    AUTO_CASE *back = parse(text);
    if (!str_eq(case_digest(c).hex, case_digest(back).hex))
        fail_msg("this reads back as another case:\n%s", text);
    assert_string_equal(back->name, c->name);
    assert_int_equal(back->notes.count, c->notes.count);
    for (size_t i = 0; i < c->notes.count; i++)
        assert_string_equal(back->notes.items[i], c->notes.items[i]);
}
