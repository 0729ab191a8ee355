/*
 * Writes only what piglit's runner reads with the same meaning. Text that it would misread goes on
 * a `#@` line in quotes, and a case that it could not run gets a requirement that makes it skip.
 */
#include <inttypes.h>

#include "case/formats/piglit.h"
#include "case/formats/quote.h"
#include "case/limits.h"
#include "case/source.h"
#include "case/write_arg.h"

/* Whether the text can stand as it is after a key, in a comment. */
static bool is_plain(const char *text)
{
    for (const char *c = text; *c; c++)
        if ((uint8_t)*c < ' ')
            return false;
    return *text && *text != ' ' && *text != '"' && !str_ends(text, " ") && !str_ends(text, "\\") &&
           !strstr(text, "*/") && !strstr(text, "/*") && !strstr(text, "?\?/");
}

static void write_extension(const char *key, const char *text, struct buf *out)
{
    buf_addf(out, "#@ %s: ", key);
    if (is_plain(text))
        buf_adds(out, text);
    else
        quote_write(text, strlen(text), out);
    buf_addc(out, '\n');
}

/* Returns false if piglit will not see the text. */
static bool write_text(const char *key, const char *text, struct buf *out)
{
    if (!text || !*text)
        return true;
    const bool spelled = is_plain(text) && !strchr(text, '#');
    if (spelled)
        buf_addf(out, "%s: %s\n", key, text);
    else
        write_extension(key, text, out);
    return spelled;
}

/* piglit fails a test whose name holds a slash or a percent sign. */
static void write_name(const char *name, struct buf *out)
{
    if (!name || !*name)
        return;
    AUTO_FREE char *safe = xstrdup(name);
    for (char *c = safe; *c; c++)
        if ((uint8_t)*c < ' ' || strchr("/%#\\\"", *c))
            *c = '_';
    const char *trimmed = str_trim(safe);
    write_text("name", trimmed, out);
    if (!str_eq(trimmed, name))
        write_extension("name", name, out);
}

static void write_sizes(const char *key, const uint64_t sizes[3], uint32_t used, struct buf *out)
{
    buf_addf(out, "%s: %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", key, sizes[0],
             used > 1 ? sizes[1] : 0, used > 2 ? sizes[2] : 0);
}

static void write_printed(const struct launch *l, struct buf *out)
{
    if (l->printed == OUTPUT_COMPARED)
        buf_adds(out, "#@ compare: stdout\n");
    if (l->printed != OUTPUT_EXPECTED)
        return;
    const char *line = l->expected_stdout ? l->expected_stdout : "";
    do {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        buf_adds(out, "#@ expect_stdout: ");
        quote_write(line, length, out);
        buf_addc(out, '\n');
        line += length;
    } while (*line);
}

/* Naming the kernel in each [test] gives it a kernel object that inherits no arguments. */
static bool write_launch(const struct launch *l, size_t random_max, struct buf *out)
{
    buf_adds(out, "\n[test]\n");
    write_name(l->name, out);
    buf_addf(out, "kernel_name: %s\ndimensions: %u\n", l->kernel, l->dimensions);
    write_sizes("global_size", l->global, l->dimensions, out);
    if (l->has_local)
        write_sizes("local_size", l->local, l->dimensions, out);
    else
        buf_adds(out, "local_size: NULL\n");
    if (l->has_offset)
        write_sizes("global_offset", l->offset, l->dimensions, out);
    if (l->expect_fail)
        buf_adds(out, "expect_test_fail: true\n");
    if (l->misguessed)
        buf_adds(out, "#@ misguessed: true\n");
    bool runs = true;
    for (const struct arg *a = l->args; a && a < l->args + l->n_args; a++) {
        runs &= write_arg(a, random_max, out);
        if (a->access != BUFFER_READ_WRITE)
            buf_addf(out, "#@ %s_only: %u\n", a->access == BUFFER_READ_ONLY ? "read" : "write",
                     a->index);
    }
    write_printed(l, out);
    return runs;
}

static bool write_config(const struct kernel_case *c, struct buf *out)
{
    buf_adds(out, "[config]\n");
    write_name(c->name, out);
    for (size_t i = 0; i < c->notes.count; i++)
        write_extension("note", c->notes.items[i], out);
    if (c->clc_version_min > 10)
        buf_addf(out, "clc_version_min: %u\n", c->clc_version_min);
    if (c->clc_version_max > 0)
        buf_addf(out, "clc_version_max: %u\n", c->clc_version_max);
    bool runs = write_text("build_options", c->options, out);
    runs &= write_text("platform_regex", c->platform_regex, out);
    runs &= write_text("device_regex", c->device_regex, out);
    runs &= write_text("require_device_extensions", c->device_extensions, out);
    /* Runners from before 2026 reject this key. */
    if (c->device_features && *c->device_features)
        write_extension("require_device_features", c->device_features, out);
    if (c->needs_images)
        buf_adds(out, "need_image_support: true\n");
    if (c->expect_build_fail)
        buf_adds(out, "expect_build_fail: true\n");
    if (c->settings && *c->settings)
        write_extension("settings", c->settings, out);
    for (size_t i = 0; i < c->constants.count; i++) {
        const struct spec_constant *k = &c->constants.items[i];
        buf_addf(out, "#@ spec_constant: %u %s ", k->id, scalar_name(k->scalar));
        scalar_write(k->scalar, k->bytes, out);
        buf_addc(out, '\n');
    }
    if (c->captured)
        buf_adds(out, "#@ captured: true\n");
    if (c->guessed)
        buf_adds(out, "#@ guessed: true\n");
    if (c->time_limit_ms > 0)
        buf_addf(out, "#@ timeout: %.10g\n", c->time_limit_ms / 1000.0);
    return runs;
}

static void comment_out(struct buf *lines, const char *comment)
{
    AUTO_FREE char *text = buf_take(lines);
    for (const char *at = text, *end; (end = strchr(at, '\n')); at = end + 1) {
        buf_add(lines, comment, end > at ? strlen(comment) : strcspn(comment, " "));
        buf_add(lines, at, (size_t)(end + 1 - at));
    }
}

static char *write_case(const struct kernel_case *c, size_t random_max)
{
    struct buf out = { 0 };
    buf_adds(&out, "/*!\n");
    bool runs = write_config(c, &out);
    AUTO_BUF tests = { 0 };
    for (size_t i = 0; i < c->n_launches; i++)
        runs &= write_launch(&c->launches[i], random_max, &tests);

    AUTO_BUF required = { 0 };
    buf_adds(&required, c->platform_extensions ? c->platform_extensions : "");
    if (!runs)
        buf_join(&required, " ", PIGLIT_SKIP_GUARD);
    write_text("require_platform_extensions", required.data, &out);

    AUTO_FREE char *source = source_for_writing(c->source);
    buf_add(&out, buf_text(&tests), tests.length);
    buf_adds(&out, "!*/\n");
    if (*c->language->comment)
        comment_out(&out, c->language->comment);
    buf_addc(&out, '\n');
    buf_adds(&out, source);
    return buf_take(&out);
}

/* A byte takes up to six characters, and the file must stay small enough to load. */
char *case_write(const struct kernel_case *c)
{
    return write_case(c, CASE_FILE_MAX / 32);
}

char *case_write_compact(const struct kernel_case *c)
{
    return write_case(c, 256);
}
