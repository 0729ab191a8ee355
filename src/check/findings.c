#include "check/findings.h"

static const char *next_word(char **rest)
{
    const char *word = strsep(rest, " ");
    return word ? word : "";
}

static bool parse_line(char *line, struct finding *ret)
{
    struct finding f = { .word = next_word(&line), .kind = "" };
    if (str_has_word("problem depends", f.word))
        f.kind = next_word(&line);
    if (!str_eq(f.word, "end")) {
        uint64_t row, column;
        if (str_to_u64(next_word(&line), UINT32_MAX, &row) < 0 ||
            str_to_u64(next_word(&line), UINT32_MAX, &column) < 0)
            return false;
        f.line = (uint32_t)row;
        f.column = (uint32_t)column;
    }
    f.text = line ? line : "";
    *ret = f;
    return true;
}

void findings_parse(const char *text, struct findings *ret)
{
    *ret = (struct findings){ .storage = xstrdup(text) };
    struct finding f;
    for (char *rest = ret->storage; rest;)
        if (parse_line(strsep(&rest, "\n"), &f))
            *PUSH(ret->items, ret->count) = f;
}

void findings_free(struct findings *f)
{
    free(f->items);
    free(f->storage);
    *f = (struct findings){ 0 };
}

const struct finding *findings_find(const struct findings *f, const char *word, const char *kind)
{
    for (size_t i = 0; i < f->count; i++)
        if (str_eq(f->items[i].word, word) && (!kind || str_eq(f->items[i].kind, kind)))
            return &f->items[i];
    return NULL;
}

size_t findings_count(const struct findings *f, const char *word)
{
    size_t count = 0;
    for (size_t i = 0; i < f->count; i++)
        count += str_eq(f->items[i].word, word);
    return count;
}
