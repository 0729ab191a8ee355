#include "reduce/copies.h"

#include <math.h>

static char *repeated(const char *text, uint32_t copies)
{
    struct buf run = { 0 };
    for (uint32_t i = 0; i < copies; i++)
        buf_join(&run, " ", text);
    return buf_take(&run);
}

static void replace(struct edit *e, const struct node *statement, const char *text, uint32_t copies)
{
    AUTO_FREE char *run = repeated(text, copies);
    edit_splice(e, statement->first, statement->last,
                statement->parent->kind == NODE_BLOCK ? "%s" : "{ %s }", run);
}

void edit_repeat(const struct analysis *s, struct edit *e, const struct node *statement,
                 uint32_t copies)
{
    AUTO_FREE char *text = node_text(s->tree, statement);
    replace(e, statement, text, copies);
}

bool edit_repeat_by_macros(const struct analysis *s, struct edit *e, const struct node *statement,
                           uint32_t copies)
{
    AUTO_FREE char *text = node_text(s->tree, statement);
    if (strchr(text, '#') || s->tokens->items[0].directive)
        return false;
    AUTO_STRINGS lines = { 0 };
    AUTO_BUF line = { 0 };
    strings_split(&lines, text, "\n");
    for (size_t i = 0; i < lines.count; i++)
        buf_join(&line, " ", str_trim(lines.items[i]));

    const uint32_t each = (uint32_t)ceil(sqrt(copies));
    AUTO_FREE char *stem = xasprintf("TIMES_%u", each);
    AUTO_FREE char *one = analysis_fresh_name(s, "ONCE");
    AUTO_FREE char *many = analysis_fresh_name(s, stem);
    AUTO_FREE char *run = repeated(one, each);
    AUTO_FREE char *first = token_text(s->tokens, 0);
    edit_splice(e, 0, 0, "#define %s %s\n#define %s %s\n%s", one, buf_text(&line), many, run,
                first);
    replace(e, statement, many, (copies + each - 1) / each);
    return true;
}
