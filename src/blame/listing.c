#include "blame/listing.h"

#include "base/buf.h"

#define BISECT "BISECT: "
#define RUNNING BISECT "running pass ("
#define DUMP "*** IR Dump "

void listed_pass_clear(struct listed_pass *p)
{
    free(p->name);
    free(p->function);
    *p = (struct listed_pass){ 0 };
}

static uint32_t number_at(const char *line)
{
    return (uint32_t)strtoul(line + strlen(RUNNING), NULL, 10);
}

#define FOR_PASSES(line, log) \
    for (const char *line = strstr(log, RUNNING); line; line = strstr(line + 1, RUNNING))

uint32_t listing_count(const char *log)
{
    uint32_t count = 0;
    FOR_PASSES (line, log)
        count = MAX(count, number_at(line));
    return count;
}

static const char *line_of(const char *log, uint32_t number)
{
    FOR_PASSES (line, log)
        if (number_at(line) == number)
            return line;
    return NULL;
}

/* "f", "(f)", "function (f)", "SCC (f)", "loop %l in function f"; not "loop" or "[module]". */
static char *function_in(const char *unit)
{
    const char *name = strrchr(unit, ' ') ? strrchr(unit, ' ') + 1 : unit;
    name += *name == '(';
    const size_t length = strcspn(name, ")");
    const bool named = length > 0 && !str_eq(unit, "loop") && !str_starts(unit, "module (") &&
                       !strpbrk(unit, "[<");
    return named ? xmemdup(name, length) : NULL;
}

/* What LLVM's older manager runs before the choice of instructions is still IR. */
static bool chooses_instructions(const char *name)
{
    return strstr(name, "Instruction Selection") || str_ends(name, "-isel");
}

/* BISECT: running pass (NUMBER) NAME on UNIT */
bool listing_find(const char *log, uint32_t number, struct listed_pass *ret)
{
    AUTO_STRINGS lowered = { 0 };
    listed_pass_clear(ret);
    FOR_PASSES (line, log) {
        AUTO_FREE char *text = xmemdup(line, strcspn(line, "\n"));
        char *name = strstr(text, ") "), *unit = NULL;
        for (char *on = name; on && (on = strstr(on + 1, " on "));)
            unit = on;
        if (!unit || unit < name + 2)
            continue;
        *unit = '\0';
        char *function = function_in(unit + strlen(" on "));
        if (function) {
            free(ret->function);
            ret->function = function;
        }
        if (function && chooses_instructions(name))
            strings_add(&lowered, function);
        if (number_at(line) == number) {
            ret->name = xstrdup(name + 2);
            ret->is_machine = function && strings_has(&lowered, function);
            return true;
        }
    }
    return false;
}

bool listing_has_before(const char *log, uint32_t number, const char *text)
{
    const char *line = line_of(log, number);
    return line && memmem(log, (size_t)(strchrnul(line, '\n') - log), text, strlen(text));
}

static char *dump_at(const char *heading)
{
    struct buf out = { 0 };
    for (const char *line = strchrnul(heading, '\n'); *line++ && *line;
         line = strchrnul(line, '\n')) {
        AUTO_FREE char *text = xmemdup(line, strcspn(line, "\n"));
        if (strstr(text, DUMP) || str_starts(text, BISECT))
            break;
        char *metadata = strstr(text, str_starts(text, "define ") ? " !" : ", !");
        if (metadata)
            *metadata = '\0';
        if (*text && !str_starts(text, "; Function Attrs"))
            buf_addf(&out, "%s\n", text);
    }
    return buf_take(&out);
}

/* The older manager prints the IR before a pass ahead of that pass's line, and the newer after. */
void listing_sides(const char *log, uint32_t number, char **ret_before, char **ret_after)
{
    const char *line = number ? line_of(log, number) : log;
    const char *after = line ? strstr(line, DUMP "After") : NULL, *before = NULL;
    for (const char *at = log; after && (at = strstr(at, DUMP "Before")) && at < after; at++)
        before = at;
    if (!before)
        return;
    *ret_before = dump_at(before);
    *ret_after = dump_at(after);
}
