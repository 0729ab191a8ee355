/*
 * Each #include is replaced by the file's text, and all conditions stay for the compiler. A file
 * with a guard is left out only where an earlier copy is sure to have been compiled.
 */
#include "case/include.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "case/formats/reader.h"
#include "case/limits.h"
#include "case/source.h"
#include "lang/options.h"

struct file {
    struct file *next;
    dev_t device;
    ino_t inode;
    char *path; /* NULL: the case's own */
    char *text;
    struct tokens tokens;
    char *guard;
    bool once;    /* it has #pragma once */
    bool settled; /* a copy was made outside all conditions */
    uint32_t copies, open_copies;
    uint32_t number;
};

struct includer {
    const char *case_path;
    struct strings folders;
    struct file *files;
    struct strings undefined; /* macros that an #undef has named */
    struct source_span *spans;
    size_t n_spans;
    struct buf out;
    uint32_t out_line, depth, n_includes;
    bool any_left; /* a macro names some include, so the compiler must search */
    struct error *error;
};

static int copy_text(struct includer *inc, const struct file *f, bool conditional);

static void includer_clear(struct includer *inc)
{
    while (inc->files) {
        AUTO_FREE struct file *f = inc->files;
        inc->files = f->next;
        free(f->path);
        free(f->text);
        tokens_free(&f->tokens);
        free(f->guard);
    }
    strings_free(&inc->folders);
    strings_free(&inc->undefined);
    buf_free(&inc->out);
}

/* Notes the -I folders, and returns the other options. */
static char *take_folders(struct includer *inc, const char *options)
{
    AUTO_FREE char *case_dir = path_dir(inc->case_path);
    AUTO_STRINGS list = { 0 };
    options_split(options, &list);
    for (size_t i = 0; i < list.count; i++) {
        if (option_kind(list.items[i]) != OPTION_INCLUDE)
            continue;
        AUTO_FREE char *folder = option_value(list.items[i]);
        strings_add(&inc->folders, folder);
        if (folder[0] != '/')
            strings_take(&inc->folders, path_join(case_dir, folder));
    }
    return options_select(options, ~OPTION_INCLUDE);
}

static const char *path_of(const struct includer *inc, const struct file *f)
{
    return f->path ? f->path : inc->case_path;
}

/* The folder of the including file comes first for "name", and last for <name>. */
static char *search(const struct includer *inc, const struct file *from, const char *name,
                    bool quoted, struct stat *ret)
{
    AUTO_FREE char *own = path_dir(path_of(inc, from));
    const size_t count = inc->folders.count;
    for (size_t i = 0; i <= count; i++) {
        const char *dir = i == (quoted ? 0 : count) ? own : inc->folders.items[i - quoted];
        char *path = *name == '/' || str_eq(dir, ".") ? xstrdup(name) : path_join(dir, name);
        if (stat(path, ret) == 0 && S_ISREG(ret->st_mode))
            return path;
        free(path);
    }
    return NULL;
}

/* Takes `path` and `text`. */
static struct file *add_file(struct includer *inc, char *path, char *text)
{
    struct file *f = xcalloc(1, sizeof *f);
    *f = (struct file){ .next = inc->files, .path = path, .text = text };
    tokens_lex(text, &f->tokens);
    f->number = f->next ? f->next->number + 1 : 0;
    inc->files = f;
    return f;
}

static bool is_pragma_once(const struct tokens *t, uint32_t i)
{
    return token_is_directive(t, i, "pragma") && token_is(t, i + 2, "once");
}

/*
 * The macro of a guard around all of the file, or NULL.
 * guard = ( "#ifndef" MACRO | "#if" "!" "defined" [ "(" ] MACRO [ ")" ] ) "#define" MACRO
 */
static char *find_guard(const struct tokens *t)
{
    const bool negates =
        token_is_directive(t, 0, "if") && token_is(t, 2, "!") && token_is(t, 3, "defined");
    const uint32_t parenthesis = negates && token_is(t, 4, "(");
    const uint32_t name = negates ? 4 + parenthesis : 2;
    uint32_t i = name + 1 + parenthesis;
    AUTO_FREE char *macro = token_text(t, name);
    if (!(negates || token_is_directive(t, 0, "ifndef")) || !token_is_directive(t, i, "define") ||
        !token_is(t, i + 2, macro))
        return NULL;
    int depth = 1;
    for (; depth > 0 && i < t->count; i = tokens_line_end(t, i)) {
        if (depth == 1 && token_is_directive(t, i, "else elif elifdef elifndef"))
            return NULL;
        depth += directive_nesting(t, i);
    }
    return depth == 0 && i == t->count ? MOVE(macro) : NULL;
}

static int open_file(struct includer *inc, const struct reader *r, const char *path,
                     const struct stat *st, struct file **ret)
{
    for (struct file *f = inc->files; f; f = f->next) {
        if (f->device == st->st_dev && f->inode == st->st_ino) {
            *ret = f;
            return 0;
        }
    }
    char *text;
    struct error cause;
    if (text_read(path, CASE_SOURCE_MAX, &text, &cause) < 0)
        return REFUSE(r, "%s", cause.message);
    struct file *f = add_file(inc, xstrdup(path), text);
    f->device = st->st_dev;
    f->inode = st->st_ino;
    f->guard = find_guard(&f->tokens);
    /* A macro that has been seen before may already be defined, and then guards nothing. */
    if (f->guard && source_find_word(buf_text(&inc->out), f->guard))
        free(MOVE(f->guard));
    for (uint32_t i = 0; i < f->tokens.count; i++)
        f->once |= is_pragma_once(&f->tokens, i);
    *ret = f;
    return 0;
}

static void emit(struct includer *inc, const char *begin, const char *end)
{
    buf_add(&inc->out, begin, (size_t)(end - begin));
    inc->out_line += text_count_newlines(begin, (size_t)(end - begin));
}

static void emit_lines(struct includer *inc, const char *lines)
{
    emit(inc, lines, lines + strlen(lines));
}

/* The next line of output is that line of the file. */
static void start_span(struct includer *inc, const struct file *f, uint32_t line)
{
    if (inc->out.length > 0 && inc->out.data[inc->out.length - 1] != '\n')
        emit_lines(inc, "\n");
    *PUSH(inc->spans, inc->n_spans) = (struct source_span){ inc->out_line, line, xstrdup(f->path) };
}

/* Within one source, #pragma once means nothing, so a guard takes its place where one is needed. */
static int copy_file(struct includer *inc, struct file *f, bool conditional)
{
    const bool needs_guard = f->once && (conditional || f->copies > 0);
    if (needs_guard) {
        AUTO_FREE char *lines =
            xasprintf("#ifndef CLBUGD_ONCE_%u\n#define CLBUGD_ONCE_%u\n", f->number, f->number);
        emit_lines(inc, lines);
    }
    start_span(inc, f, 1);
    f->settled |= !conditional;
    f->copies++;
    f->open_copies++;
    inc->depth++;
    const int r = copy_text(inc, f, conditional);
    inc->depth--;
    f->open_copies--;
    if (needs_guard)
        emit_lines(inc, "\n#endif\n");
    return r;
}

static int include_file(struct includer *inc, const struct reader *r, struct file *f,
                        bool conditional)
{
    const bool guarded = f->once || (f->guard && !strings_has(&inc->undefined, f->guard));
    if (guarded && (f->settled || f->open_copies > 0))
        return 0;
    if (f->open_copies >= 2) {
        if (!conditional)
            return REFUSE(r, "%s includes itself, and no guard ends the cycle", f->path);
        emit_lines(inc, "#error \"a file includes itself too deeply\"\n");
        return 0;
    }
    if (inc->depth == CASE_INCLUDE_DEPTH_MAX)
        return REFUSE(r, "includes nest deeper than the limit of %d", CASE_INCLUDE_DEPTH_MAX);
    if (++inc->n_includes > CASE_INCLUDES_MAX)
        return REFUSE(r, "more includes than the limit of %d", CASE_INCLUDES_MAX);
    if (inc->out.length + strlen(f->text) > CASE_SOURCE_MAX)
        return REFUSE(r, "with its includes, the source is larger than the limit of %zu MiB",
                      CASE_SOURCE_MAX / MIB);
    return copy_file(inc, f, conditional);
}

/* Emits the text from *rest up to the directive at `hash`, and then the file that it includes. */
static int copy_include(struct includer *inc, const struct file *from, uint32_t hash,
                        const char **rest, bool conditional)
{
    const struct token *operand = &from->tokens.items[hash + 2];
    const char *opener = from->text + operand->begin;
    const bool quoted = *opener == '"';
    const bool named = !operand->line_start && (quoted || *opener == '<');
    const size_t length = named ? strcspn(opener + 1, "\">\n") : 0;
    AUTO_FREE char *name = xmemdup(opener + (length > 0), length);
    struct stat st;
    AUTO_FREE char *path = length > 0 && opener[1 + length] == (quoted ? '"' : '>')
                               ? search(inc, from, name, quoted, &st)
                               : NULL;
    inc->any_left |= length == 0;
    if (!path)
        return 0;

    emit(inc, *rest, from->text + from->tokens.items[hash].begin);
    *rest = opener + length + 2;
    const struct reader r = { .path = path_of(inc, from),
                              .line = operand->line,
                              .error = inc->error };
    struct file *f = NULL;
    if (open_file(inc, &r, path, &st, &f) < 0 || include_file(inc, &r, f, conditional) < 0)
        return -EINVAL;
    start_span(inc, from, operand->line);
    return 0;
}

static int copy_text(struct includer *inc, const struct file *f, bool conditional)
{
    const struct tokens *t = &f->tokens;
    const char *rest = f->text;
    int depth = f->guard ? -1 : 0;
    for (uint32_t i = 0; i < t->count; i = tokens_line_end(t, i)) {
        depth += directive_nesting(t, i);
        if (token_is_directive(t, i, "undef"))
            strings_take(&inc->undefined, token_text(t, i + 2));
        if (token_is_directive(t, i, "include") &&
            copy_include(inc, f, i, &rest, conditional || depth > 0) < 0)
            return -EINVAL;
        if (f->once && is_pragma_once(t, i)) {
            emit(inc, rest, f->text + t->items[i].begin);
            rest = f->text + t->items[i + 2].end;
        }
    }
    emit_lines(inc, rest);
    return 0;
}

int case_copy_includes(struct kernel_case *c, const char *path, struct error *error)
{
    AUTO(includer_clear)
    struct includer inc = { .case_path = path, .out_line = 1, .error = error };
    AUTO_FREE char *other_options = take_folders(&inc, c->options);
    const char *source_path;
    case_locate(c, 1, &source_path);
    const struct file *top = add_file(&inc, xstrdup(source_path), xstrdup(c->source));
    if (source_path)
        start_span(&inc, top, 1);
    const int r = copy_text(&inc, top, false);

    case_set_source(c, buf_take(&inc.out));
    c->spans = inc.spans;
    c->n_spans = inc.n_spans;
    c->includes_by_macro = inc.any_left;
    for (const struct file *f = inc.files; f != top; f = f->next)
        strings_add(&c->files, f->path);
    if (!inc.any_left && inc.folders.count > 0) {
        free(c->options);
        c->options = MOVE(other_options);
    }
    return r;
}
