#include "check/plugin/findings.h"

#include <inttypes.h>

#include "base/buf.h"

/* After a problem, others are worth a little more time, and a screenful. */
#define STEPS_AFTER_PROBLEM 500000
#define PROBLEMS_MAX 20

struct finding {
    enum finding_kind kind;
    struct place place;
    const struct site *site;
    char *line; /* NULL once written */
};

static const struct {
    const char *words;
    bool stops;
} kinds[] = {
    [PROBLEM_OUT_OF_BOUNDS] = { "problem out-of-bounds", true },
    [PROBLEM_MISALIGNED] = { "problem misaligned", true },
    [PROBLEM_NULL_POINTER] = { "problem null-pointer", true },
    [PROBLEM_DEAD_POINTER] = { "problem dead-pointer", true },
    [PROBLEM_INVALID_ACCESS] = { "problem invalid-access", true },
    [PROBLEM_UNINITIALISED] = { "problem uninitialised", false },
    [PROBLEM_DATA_RACE] = { "problem data-race", false },
    [PROBLEM_BARRIER_DIVERGENCE] = { "problem barrier-divergence", true },
    [PROBLEM_SIGNED_OVERFLOW] = { "problem signed-overflow", false },
    [PROBLEM_DIVISION_BY_ZERO] = { "problem division-by-zero", false },
    [PROBLEM_DIVISION_OVERFLOW] = { "problem division-overflow", false },
    [PROBLEM_FLOAT_TO_INT] = { "problem float-to-int", false },
    [PROBLEM_BAD_ARGUMENT] = { "problem bad-argument", false },
    [PROBLEM_UNDEFINED_CONSTANT] = { "problem undefined-constant", true },
    [PROBLEM_MISSING_RETURN] = { "problem missing-return", true },
    [PROBLEM_RECURSION] = { "problem recursion", true },
    [PROBLEM_ENDLESS_LOOP] = { "problem endless-loop", true },
    [DEPENDS_ADDRESS] = { "depends address", false },
    [DEPENDS_ATOMIC_ORDER] = { "depends atomic-order", false },
    [DEPENDS_UNINITIALISED] = { "depends uninitialised", false },
    [DEPENDS_ROUNDING] = { "depends rounding", false },
    [GAVE_UP] = { "gave-up", true },
    [OUT_OF_STEPS] = { "out-of-steps", true },
};

struct label item_label(const struct run *run, uint64_t index)
{
    const struct range *range = &run->range;
    AUTO_BUF ids = { 0 };
    for (uint32_t i = 0; i < range->dimensions; i++) {
        buf_addf(&ids, "%s%" PRIu64, i ? ", " : "", index % range->global[i] + range->offset[i]);
        index /= range->global[i];
    }
    struct label label;
    snprintf(label.text, sizeof label.text,
             range->dimensions > 1 ? "work-item (%s)" : "work-item %s", buf_text(&ids));
    return label;
}

struct label object_label(const struct object *object)
{
    static const char *const spaces[] = { "private", "global", "constant", "local" };
    struct label label;
    if (object->name)
        snprintf(label.text, sizeof label.text, "'%.64s'", object->name);
    else
        snprintf(label.text, sizeof label.text, "%s memory", spaces[object->space]);
    return label;
}

struct label lane_label(struct lanes value, uint32_t lane)
{
    struct label label = { "" };
    if (value.count > 1)
        snprintf(label.text, sizeof label.text, " in lane %" PRIu32, lane);
    return label;
}

static bool is_new(struct run *run, enum finding_kind kind, struct site *site, struct place place)
{
    if (site) {
        if (site->said & 1U << kind)
            return false;
        site->said |= 1U << kind;
    }
    for (size_t i = 0; i < run->n_said; i++)
        if (run->said[i].kind == kind && place_compare(&run->said[i].place, &place) == 0)
            return false;
    return true;
}

/* At once, since Oclgrind may not survive what the kernel does next. */
static void write_finding(struct run *run, struct finding *finding)
{
    AUTO_FREE char *line = MOVE(finding->line);
    fprintf(run->findings, "%s\n", line);
    fflush(run->findings);
}

static void count_problem(struct run *run)
{
    run->request.steps = MIN(run->request.steps, run->steps + STEPS_AFTER_PROBLEM);
    if (++run->n_problems >= PROBLEMS_MAX)
        run->stopped = true;
}

void find(struct run *run, enum finding_kind kind, struct site *site, const char *format, ...)
{
    /* A loop that goes on after a problem may be that problem's doing. */
    const bool follows = kind == GAVE_UP || kind == OUT_OF_STEPS || kind == PROBLEM_ENDLESS_LOOP;
    const bool moot = run->stopped || (follows && run->n_problems > 0);
    run->stopped |= kinds[kind].stops;
    const struct place place = site ? site->place : (struct place){ 0 };
    if (moot || !is_new(run, kind, site, place))
        return;

    AUTO_BUF line = { 0 };
    buf_addf(&line, "%s %" PRIu32 " %" PRIu32 " ", kinds[kind].words, place.line, place.column);
    va_list args;
    va_start(args, format);
    buf_addv(&line, format, args);
    va_end(args);
    if (run->item && kind != PROBLEM_DATA_RACE)
        buf_addf(&line, " (%s)", item_label(run, run->item->index).text);

    struct finding *finding = PUSH(run->said, run->n_said);
    *finding = (struct finding){ kind, place, site, buf_take(&line) };
    /* A read that finds nothing there may yet turn out to have lost a race. */
    if (kind != PROBLEM_UNINITIALISED)
        write_finding(run, finding);
    if (kind < DEPENDS_ADDRESS)
        count_problem(run);
}

void find_use(struct run *run, struct site *site, shadow s, const char *use)
{
    if (!shadow_undefined(s))
        return;
    struct site *origin =
        shadow_kind(s) == SHADOW_UNSET ? site : &run->program.sites[shadow_detail(s)];
    if (shadow_kind(s) == SHADOW_FOLDED) {
        find(run, PROBLEM_UNDEFINED_CONSTANT, origin,
             "an operation on constants has no result: a division by zero, or a conversion out of "
             "range");
        return;
    }
    struct label where = { "" };
    if (site->place.line != origin->place.line)
        snprintf(where.text, sizeof where.text, " at line %" PRIu32, site->place.line);
    if (origin->op == OP_RETURN)
        find(run, PROBLEM_MISSING_RETURN, origin,
             "the function ends without a value, and its result %s%s", use, where.text);
    else if (origin->unset_name)
        find(run, PROBLEM_UNINITIALISED, origin, "an uninitialised value read from '%s' %s%s",
             origin->unset_name, use, where.text);
    else
        find(run, PROBLEM_UNINITIALISED, origin, "an uninitialised value %s%s", use, where.text);
}

void findings_finish(struct run *run)
{
    for (size_t i = 0; i < run->n_said; i++) {
        struct finding *finding = &run->said[i];
        if (finding->line && !finding->site->raced)
            write_finding(run, finding);
        free(finding->line);
    }
    free(run->said);
}
