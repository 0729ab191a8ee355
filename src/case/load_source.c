#include "case/load_source.h"

#include "case/dialect.h"
#include "case/host.h"
#include "case/include.h"
#include "case/limits.h"
#include "case/paste.h"
#include "case/source.h"

/* A reader for messages about that line of the case's source. */
static struct reader place_in_source(const struct reader *r, const struct kernel_case *c,
                                     uint32_t line)
{
    struct reader place = *r;
    const char *file;
    place.line = case_locate(c, line, &file);
    place.path = file ? file : r->path;
    return place;
}

int source_check_size(const struct reader *r, const struct kernel_case *c)
{
    if (strlen(c->source) <= CASE_SOURCE_MAX)
        return 0;
    const struct reader place =
        place_in_source(r, c, source_line(c->source, c->source + CASE_SOURCE_MAX));
    return REFUSE(&place, "the source is larger than the limit of %zu MiB", CASE_SOURCE_MAX / MIB);
}

static int check_nesting(const struct reader *r, const struct kernel_case *c,
                         const struct tokens *t)
{
    uint32_t depth = 0;
    for (const struct token *token = t->items; token->kind != TOKEN_END; token++) {
        const char first = t->text[token->begin];
        depth -= depth > 0 && strchr(")]}", first);
        if (strchr("([{", first) && ++depth > CASE_BRACKET_DEPTH_MAX) {
            const struct reader place = place_in_source(r, c, token->line);
            return REFUSE(&place, "brackets nest deeper than the limit of %d",
                          CASE_BRACKET_DEPTH_MAX);
        }
    }
    return 0;
}

static int check_line_breaks(const struct reader *r, const struct kernel_case *c)
{
    AUTO_TOKENS t;
    tokens_lex(c->source, &t);
    uint32_t line;
    const char *swallower = c->expect_build_fail ? NULL : paste_find_swallower(&t, &line);
    if (!swallower)
        return 0;
    const struct reader place = place_in_source(r, c, line);
    return REFUSE(&place,
                  "%s swallows the code after it on this line; if a paste has lost its line "
                  "breaks, put them back",
                  swallower);
}

static int check_source(const struct reader *r, const struct kernel_case *c)
{
    AUTO_TOKENS t;
    tokens_lex(c->source, &t);
    uint32_t at = 0;
    const char *language = c->expect_build_fail ? NULL : dialect_detect(&t, c->options, &at);
    if (!language)
        return check_nesting(r, c, &t);
    const struct reader place = place_in_source(r, c, t.items[at].line);
    return REFUSE(&place, "this is %s source, not OpenCL C; port the kernel first", language);
}

int source_load(struct reader *r, const char *text, struct kernel_case *c)
{
    if (c->bare && host_refuse_source(r, text) < 0)
        return -EINVAL;
    if (c->constants.count > 0)
        return FAIL(r->error, EINVAL, "%s: only SPIR-V has specialisation constants", r->path);
    if (check_line_breaks(r, c) < 0 || case_copy_includes(c, r->path, r->error) < 0 ||
        source_check_size(r, c) < 0)
        return -EINVAL;
    return check_source(r, c);
}
