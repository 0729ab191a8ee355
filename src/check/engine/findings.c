#include "check/engine/findings.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/str.h"
#include "check/engine/cause.h"

#define FINDINGS_MAX 20
#define STEPS_AFTER_A_PROBLEM 500000

struct label item_label(const struct run *run, const uint64_t id[static 3])
{
    struct label l;
    if (run->launch.dimensions == 1)
        snprintf(l.text, sizeof l.text, "%" PRIu64, id[0]);
    else if (run->launch.dimensions == 2)
        snprintf(l.text, sizeof l.text, "(%" PRIu64 ", %" PRIu64 ")", id[0], id[1]);
    else
        snprintf(l.text, sizeof l.text, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", id[0], id[1],
                 id[2]);
    return l;
}

struct label lane_label(uint32_t lane, uint32_t lanes)
{
    struct label l = { "" };
    if (lanes > 1)
        snprintf(l.text, sizeof l.text, " in lane %" PRIu32, lane);
    return l;
}

static void add(struct run *run, struct finding f, const struct item *item, const char *format,
                va_list args)
{
    pthread_mutex_lock(&run->lock);
    size_t alike = 0;
    bool said = false;
    for (const struct finding *g = run->findings; g && g < run->findings + run->n_findings; g++) {
        alike += g->class == f.class;
        said |= g->class == f.class && g->line == f.line && str_eq(g->kind, f.kind);
    }
    if (!said && alike < FINDINGS_MAX) {
        struct buf text = { 0 };
        buf_addv(&text, format, args);
        if (item)
            buf_addf(&text, " (work-item %s)", item_label(run, item->global_id).text);
        f.text = buf_take(&text);
        *PUSH(run->findings, run->n_findings) = f;
    }
    if (f.class == FINDING_UNDEFINED)
        run->steps_max = MIN(run->steps_max, run->steps + STEPS_AFTER_A_PROBLEM);
    if (f.class == FINDING_UNSUPPORTED || f.class == FINDING_TOO_LARGE)
        run->stop = true;
    pthread_mutex_unlock(&run->lock);
}

/* Passes a function's own variable arguments on. */
#define ADD(run, item, class, kind, line)                                          \
    do {                                                                           \
        va_list args;                                                              \
        va_start(args, format);                                                    \
        add(run, (struct finding){ class, kind, line, NULL }, item, format, args); \
        va_end(args);                                                              \
    } while (0)

void run_find(struct run *run, enum finding_class class, const char *kind, uint32_t line,
              const char *format, ...)
{
    ADD(run, NULL, class, kind, line);
}

void run_forget_findings(struct run *run)
{
    for (size_t i = 0; i < run->n_findings; i++)
        free(run->findings[i].text);
    free(MOVE(run->findings));
    run->n_findings = 0;
}

const struct op *run_again(struct run *run)
{
    run->again = true;
    run->stop = true;
    return NULL;
}

void run_find_cause(struct run *run, enum finding_class class, uint32_t cause,
                    const char *consequence)
{
    /* Every work-item may come here, and one finding of a class is enough. */
    const uint32_t said = 1u << (16 + class);
    if (run->depends & said)
        return;
    run->depends |= said;
    const struct cause *c = cause_get(cause);
    AUTO_FREE char *text = cause_text(cause);
    run_find(run, class, c->reason ? c->reason->kind : "unspecified", c->site ? c->site->line : 0,
             "%s, so %s", text, consequence);
}

void run_lose(struct run *run, uint32_t cause)
{
    if (!run->lost)
        run->lost = cause;
    run_find_cause(run, FINDING_MAY_STRAY, cause, "the checker cannot follow every execution");
    run_find_cause(run, FINDING_MAY_NOT_END, cause, "the checker cannot follow every execution");
}

void problem(struct item *item, const struct op *op, const char *kind, const char *format, ...)
{
    if (!item_explores(item))
        ADD(item_run(item), item, FINDING_UNDEFINED, kind, op->site->line);
}

const struct op *fatal(struct item *item, const struct op *op, const char *kind, const char *format,
                       ...)
{
    if (item_explores(item)) {
        run_find_cause(item_run(item), FINDING_MAY_STRAY, item->unsure,
                       "a path may be taken that is not valid");
        return NULL;
    }
    ADD(item_run(item), item, FINDING_UNDEFINED, kind, op->site->line);
    item_run(item)->stop = true;
    return NULL;
}

const struct op *unsupported(struct item *item, const struct op *op, const char *format, ...)
{
    if (item_explores(item))
        run_lose(item_run(item), item->unsure);
    else
        ADD(item_run(item), NULL, FINDING_UNSUPPORTED, "unsupported", op->site->line);
    return NULL;
}

static void PRINTF(5, 6) add_problem(struct run *run, const struct item *item, const char *kind,
                                     uint32_t line, const char *format, ...)
{
    ADD(run, item, FINDING_UNDEFINED, kind, line);
}

void problem_unset(struct run *run, const struct item *item, const struct op *op,
                   const struct lane *l, const char *use)
{
    if (item && item_explores(item))
        return;
    const struct cause *c = cause_get(lane_cause(l));
    const uint32_t here = op ? op->site->line : 0, line = c->site ? c->site->line : here;
    char where[32] = "";
    if (op)
        snprintf(where, sizeof where, " at line %" PRIu32, here);
    if (c->reason &&
        str_has_word(KIND_MISSING_RETURN " " KIND_FALSE_PROMISE " " KIND_UNDEFINED_VALUE,
                     c->reason->kind))
        add_problem(run, item, c->reason->kind, line, "%s, and its result %s%s", c->reason->text,
                    use, where);
    else
        add_problem(run, item, KIND_UNINITIALISED, line, "an uninitialised value read from %s %s%s",
                    c->reason ? c->reason->text : "memory", use, where);
}

bool item_account(struct item *item, const struct op *op)
{
    struct run *run = item_run(item);
    const uint64_t steps = atomic_fetch_add(&run->steps, item->steps) + item->steps;
    item->steps = 0;
    if (steps > run->steps_max && !run->stop)
        run_find(run, FINDING_TOO_LARGE, "out-of-steps", op ? op->site->line : 0,
                 "it had not ended after %" PRIu64 " steps", run->launch.steps);
    if (item->group->time > run->cell.time_mask - TIME_RESERVE)
        run_find(run, FINDING_TOO_LARGE, "out-of-steps", op ? op->site->line : 0,
                 "a work-group passes more barriers than can be counted");
    return !run->stop;
}
