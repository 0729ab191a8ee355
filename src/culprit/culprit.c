#include "culprit/culprit.h"

#include "base/text_diff.h"

#define DIFF_LINES 60
#define DIFF_COLUMNS 200

void culprit_clear(struct culprit *c)
{
    char *texts[] = { c->pass, c->avoided_by, c->before, c->after, c->instruction_set };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        free(texts[i]);
    struct strings *lists[] = { &c->evidence, &c->dumps, &c->fails_on, &c->passes_on,
                                &c->shared_with };
    for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
        strings_free(lists[i]);
    *c = (struct culprit){ 0 };
}

void culprit_note(struct culprit *c, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    strings_take(&c->evidence, buf_take(&text));
}

static char *short_diff(const struct culprit *c)
{
    if (!c->before || !c->after || str_eq(c->before, c->after))
        return NULL;
    AUTO_FREE char *whole = diff_unified(c->before, c->after, "before", "after");
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, whole, "\n");
    struct buf out = { 0 };
    for (size_t i = 0; i < MIN(lines.count, DIFF_LINES); i++)
        buf_addf(&out, "%.*s\n", DIFF_COLUMNS, lines.items[i]);
    if (lines.count > DIFF_LINES)
        buf_addf(&out, "[%zu more lines]\n", lines.count - DIFF_LINES);
    return buf_take(&out);
}

json_t *culprit_json(const struct culprit *c)
{
    AUTO_FREE char *evidence = c->evidence.count > 0 ? strings_join(&c->evidence, " ") : NULL;
    AUTO_FREE char *diff = short_diff(c);
    return json_pack("{so so sb so so so so so so so so}", "stage", json_text(c->stage), "pass",
                     json_text(c->pass), "exposes", c->exposes, "evidence", json_text(evidence),
                     "avoided_by", json_text(c->avoided_by), "ir_diff", json_text(diff), "dumps",
                     json_texts(&c->dumps), "instruction_set", json_text(c->instruction_set),
                     "fails_on", json_texts(&c->fails_on), "passes_on", json_texts(&c->passes_on),
                     "shared_with", json_texts(&c->shared_with));
}

char *culprit_name(const json_t *culprit)
{
    const char *stage = json_get_text(culprit, "stage"), *pass = json_get_text(culprit, "pass");
    if (!stage || !pass)
        return xstrdup(stage);
    const bool exposes = json_is_true(json_object_get(culprit, "exposes"));
    return xasprintf("%s%s %s", stage, exposes ? ", exposed by" : ":", pass);
}

static char *title_ending(const json_t *culprit)
{
    AUTO_FREE char *name = culprit_name(culprit);
    AUTO_BUF others = { 0 };
    const json_t *drivers = json_object_get(culprit, "shared_with");
    for (size_t i = 0; i < json_array_size(drivers); i++)
        buf_addf(&others, "%s %s", i == 0 ? "; also in" : ",",
                 json_string_value(json_array_get(drivers, i)));
    return name ? xasprintf(" [%s%s]", name, buf_text(&others)) : xstrdup("");
}

char *culprit_title(const char *title, const json_t *earlier, const json_t *culprit)
{
    AUTO_FREE char *old = title_ending(earlier);
    AUTO_FREE char *now = title_ending(culprit);
    const size_t kept = strlen(title) - (str_ends(title, old) ? strlen(old) : 0);
    return xasprintf("%.*s%s", (int)kept, title, now);
}
