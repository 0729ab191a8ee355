/*
 * trial CONFIG CASE...: judges each case twice on the driver "perverse": as it conforms, and with
 * one determined output moved just past its range. Prints a line of JSON for each. With
 * TRIAL_NO_MOVES in the environment it leaves the second out.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "check/bounds.h"
#include "judge/judge.h"
#include "work/config.h"

#define INFINITE_BITS INT64_C(0x7f800000)

/* One output component, of 32 bits. */
struct element {
    const struct check *check;
    const struct place *place;
    size_t index;
};

/* The value that lies so many steps from the checker's own. */
static uint32_t step_from_ours(const struct element *e, int64_t steps)
{
    const uint32_t ours = ((const uint32_t *)place_actual(e->place, e->check->execution))[e->index];
    if (!scalar_is_float(e->place->arg->out.type.scalar))
        return ours + (uint32_t)steps;
    const int64_t rank = (ours >> 31 ? -(int64_t)(ours & INT32_MAX) : ours) + steps;
    return (uint32_t)MIN(llabs(rank), INFINITE_BITS) | (uint32_t)(rank < 0) << 31;
}

static enum allowance allowance_at(const struct element *e, int64_t steps)
{
    AUTO_FREE uint32_t *got = xcalloc(place_components(e->place), sizeof *got);
    got[e->index] = step_from_ours(e, steps);
    return bounds_allow(e->check, e->place, e->index, (const uint8_t *)got);
}

/* The fewest steps in that direction that leave the range; 0 if none do. */
static int64_t steps_past_range(const struct element *e, int64_t direction)
{
    int64_t inside = 0, outside = 1;
    for (; allowance_at(e, direction * outside) != FORBIDDEN; outside *= 2) {
        if (outside > UINT32_MAX)
            return 0;
        inside = outside;
    }
    while (outside - inside > 1) {
        const int64_t middle = (inside + outside) / 2;
        *(allowance_at(e, direction * middle) == FORBIDDEN ? &outside : &inside) = middle;
    }
    return direction * outside;
}

/* The option that has the driver move one, chosen at random; NULL if none is determined. */
static char *choose_move(const struct kernel_case *c, const struct check *v, json_t *line)
{
    struct random random = { 0 };
    for (const char *s = c->source; *s; s++)
        random.state = random_mix(random.state + (uint8_t)*s);
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    uint32_t total = 0, determined = 0, ranges = 0;
    char *option = NULL;
    for (const struct place *p = places; p < places + count && bounds_exist(v, p); p++) {
        for (struct element e = { v, p, 0 }; e.index < place_components(p); e.index++, total++) {
            const int64_t steps = steps_past_range(&e, random_below(&random, 2) ? 1 : -1);
            ranges += steps && bounds_cause(v, p, e.index);
            if (!steps || random_below(&random, ++determined) != 0)
                continue;
            free(option);
            option = xasprintf("-DFAULTY_MOVE=%" PRIu32 ",%zu,%" PRIu32, p->arg->index, e.index,
                               step_from_ours(&e, steps));
        }
    }
    json_object_set_new(
        line, "outputs",
        json_pack("{si si si}", "total", total, "determined", determined, "ranges", ranges));
    return option;
}

static int judge(struct helpers *helpers, const struct kernel_case *c, struct check *v,
                 json_t *line, const char *key, struct error *error)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, "perverse");
    AUTO_STRINGS left_out = { 0 };
    if (!strstr(c->options, "-cl-fp32-correctly-rounded-divide-sqrt"))
        strings_add(&left_out, "twin");
    const struct judge_options options = {
        .under_test = &name, .left_out = &left_out, .check = v, .skips_rate = true
    };
    AUTO_JUDGEMENT *j = NULL;
    const int r = judge_case(helpers, c, &options, &j, error);
    if (r == 0)
        json_object_set_new(line, key,
                            json_pack("{ss ss ss}", "outcome", outcome_name(j->results->outcome),
                                      "verdict", verdict_name(j->results->verdict), "detail",
                                      j->results->detail ? j->results->detail : ""));
    return r;
}

static int try_case(struct helpers *helpers, const char *path, json_t *line, struct error *error)
{
    AUTO_CASE *c = NULL;
    AUTO_CHECK *v = NULL;
    int r = case_load(path, &c, error);
    if (r == 0)
        r = check_source(&helpers->checker, c, NULL, &v, error);
    if (r == 0)
        r = check_launches(&helpers->checker, c, &(struct check_options){ .steps = STEPS_USUAL }, v,
                           error);
    if (r == 0)
        r = judge(helpers, c, v, line, "conforming", error);
    if (r != 0)
        return r;
    AUTO_FREE char *move = choose_move(c, v, line);
    case_add_options(c, move);
    return move && !getenv("TRIAL_NO_MOVES") ? judge(helpers, c, v, line, "moved", error) : 0;
}

int main(int argc, char **argv)
{
    AUTO_CONFIG *config = NULL;
    AUTO_HELPERS *helpers = NULL;
    struct error error;
    int r = argc > 2 ? config_load(argv[1], &config, &error)
                     : FAIL(&error, EINVAL, "usage: trial CONFIG CASE...");
    if (r == 0)
        r = helpers_open(config->drivers, config->n_drivers, &helpers, &error);
    for (int i = 2; r == 0 && i < argc; i++) {
        json_t *line = json_pack("{ss}", "case", argv[i]);
        r = try_case(helpers, argv[i], line, &error);
        if (r == 0 && (json_dumpf(line, stdout, 0) < 0 || puts("") < 0 || fflush(stdout) != 0))
            r = FAIL(&error, EIO, "cannot write the results");
        json_decref(line);
    }
    if (r != 0)
        fprintf(stderr, "trial: %s\n", error.message);
    return r != 0;
}
