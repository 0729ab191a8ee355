#include "fuzz/lone.h"

#include "base/clock.h"
#include "base/log.h"
#include "check/prepare.h"
#include "reduce/reduce.h"

/* These reductions get one part in SHARE of the time. A smaller case has no feature to spare. */
enum { BUDGET_MS = 30000, SHARE = 5, TOKENS_MIN = 60 };

bool lone_reduce(const struct round *round, struct draw *d)
{
    struct fuzzer *f = round->fuzzer;
    const uint64_t start_ms = clock_ms();
    if (case_count_tokens(d->drawn.c) < TOKENS_MIN ||
        f->lone_ms * SHARE > fuzzer_elapsed_ms(f) * f->jobs ||
        (fuzzer_deadline(f) && start_ms + BUDGET_MS > fuzzer_deadline(f)))
        return false;
    const struct reduce_options options = { .driver = round->target->driver,
                                            .provenance = CASE_DERIVED,
                                            .jobs = 1,
                                            .budget_ms = BUDGET_MS,
                                            .checker_will_do = true };
    AUTO_REDUCTION *reduction = NULL;
    struct error why;
    const int r = reduce_case(round->helpers, d->drawn.c, &options, &reduction, &why);
    f->lone_ms += clock_ms() - start_ms;
    log_debug("%s, with no second opinion: %s", d->drawn.c->name, r < 0 ? why.message : "reduced");
    if (r < 0)
        return false;

    /* They came from the checker, which would then be its own second opinion. */
    struct kernel_case *c = reduction->reduced;
    case_forget_expectations(c);
    struct checker *checker = &round->helpers->checker;
    AUTO_CHECK *v = NULL;
    if (check_whole(checker, c, &(struct check_options){ .steps = STEPS_USUAL }, &v, NULL) < 0)
        return false;
    draw_replace(d, MOVE(reduction->reduced), MOVE(v));
    free(MOVE(d->equivalence));
    return true;
}
