/*
 * A bug may come and go, so a short list is tried whole. The order is that of a bisection, which
 * leaves the best answer if the time runs out or the list is long.
 */
#include "versions/releases.h"

#include "base/clock.h"
#include "base/log.h"
#include "driver/stacks/list.h"

/* After so many, only a release that narrows a boundary is tried. */
enum { TRIED_IN_ANY_CASE = 16 };

struct entry {
    const struct driver_config *section; /* NULL for the sighting's build */
    struct trial trial;
    bool own;
};

struct line {
    struct entry *entries;
    size_t count;
};

static void line_clear(struct line *line)
{
    for (size_t i = 0; i < line->count; i++)
        trial_clear(&line->entries[i].trial);
    free(line->entries);
}

bool release_is_of(const struct releases *all, const struct release_config *release,
                   const struct driver *d)
{
    const struct family *family = family_of_platform(d->platform);
    bool has_own = false;
    for (size_t i = 0; i < all->count; i++)
        has_own |= str_eq(all->items[i].driver, d->name);
    return str_eq(release->driver, has_own || !family ? d->name : family->name);
}

static void list_releases(const struct releases *all, const struct driver *d, struct line *line)
{
    for (size_t i = 0; i < all->count; i++)
        if (release_is_of(all, &all->items[i], d) && !all->items[i].section.disabled)
            PUSH(line->entries, line->count)->section = &all->items[i].section;
}

json_t *releases_names(const struct releases *all, const struct driver *d)
{
    AUTO(line_clear) struct line line = { 0 };
    list_releases(all, d, &line);
    json_t *names = json_array();
    for (size_t i = 0; i < line.count; i++)
        json_array_append_new(names, json_text(line.entries[i].section->name));
    return names;
}

static enum trial_result result_at(const struct line *line, size_t i)
{
    return i < line->count ? line->entries[i].trial.result : TRIAL_UNTRIED;
}

/* Looks from `i` on, in steps of 1 or -1. Past either end is SIZE_MAX. */
static size_t find(const struct line *line, size_t i, int step, enum trial_result one,
                   enum trial_result other)
{
    for (; i < line->count; i += (size_t)step)
        if (result_at(line, i) == one || result_at(line, i) == other)
            return i;
    return SIZE_MAX;
}

/* How many releases come before the sighting's build. Of those with its version, the bad tell. */
static size_t own_place(const struct line *line, const struct driver *d)
{
    size_t place = 0, after_bad_twin = 0;
    for (size_t i = 0; i < line->count; i++) {
        const struct trial *t = &line->entries[i].trial;
        const int order = t->version ? strverscmp(t->version, d->version) : 1;
        if (order <= 0)
            place = i + 1;
        if (order == 0 && t->result == TRIAL_FAILS)
            after_bad_twin = i + 1;
    }
    return after_bad_twin ?: place;
}

struct choice {
    enum { NEED_NONE, NEED_FILLING, NEED_BOUNDARY, NEED_OLDEST, NEED_NEWEST } need;
    size_t index;
};

/* For the untried releases from `begin` to before `end`. */
static struct choice choose_in_gap(const struct line *line, size_t begin, size_t end, size_t own)
{
    const size_t below = find(line, begin, -1, TRIAL_PASSES, TRIAL_FAILS);
    const size_t above = find(line, end, 1, TRIAL_PASSES, TRIAL_FAILS);
    if (above == SIZE_MAX)
        return (struct choice){ NEED_NEWEST, end - 1 };
    if (below == SIZE_MAX)
        return (struct choice){ NEED_OLDEST, begin };
    const bool divides = result_at(line, below) != result_at(line, above) ||
                         (below < own && own <= above && result_at(line, below) == TRIAL_PASSES);
    return (struct choice){ divides ? NEED_BOUNDARY : NEED_FILLING, (begin + end) / 2 };
}

static struct choice choose(const struct line *line, size_t own)
{
    struct choice best = { NEED_NONE, 0 };
    for (size_t begin = 0, end; begin < line->count; begin = end + 1) {
        for (end = begin; end < line->count && result_at(line, end) == TRIAL_UNTRIED;)
            end++;
        const struct choice c = end > begin ? choose_in_gap(line, begin, end, own) : best;
        if (c.need > best.need)
            best = c;
    }
    return best;
}

static bool has_time(const struct release_search *s)
{
    return !s->deadline_ms || clock_ms() < s->deadline_ms;
}

static int try_releases(struct helpers *helpers, const struct release_search *s, struct line *line,
                        struct error *error)
{
    for (;;) {
        size_t tried = 0;
        for (size_t i = 0; i < line->count; i++)
            tried += result_at(line, i) != TRIAL_UNTRIED;
        const struct choice c = choose(line, own_place(line, s->driver));
        const bool fills = tried < TRIED_IN_ANY_CASE && has_time(s);
        if (c.need <= (fills ? NEED_NONE : NEED_FILLING))
            return 0;
        struct entry *e = &line->entries[c.index];
        log_progress("trying release %s", e->section->name);
        const int r = trial_run(helpers, &s->sighting, e->section, &e->trial, error);
        if (r < 0)
            return r;
    }
}

/* The first release that passes after all that fail, the sighting's build among them. */
static size_t first_fixed(const struct line *line, size_t own)
{
    const size_t last_bad = find(line, line->count - 1, -1, TRIAL_FAILS, TRIAL_FAILS);
    return find(line, MAX(last_bad + 1, own), 1, TRIAL_PASSES, TRIAL_PASSES);
}

/* A release may only happen to spare the reduced case. Returns 1 if that has unsettled one. */
static int confirm_fix(struct helpers *helpers, const struct release_search *s, struct line *line,
                       struct error *error)
{
    const size_t i = first_fixed(line, own_place(line, s->driver));
    if (!s->original || i == SIZE_MAX)
        return 0;
    struct entry *e = &line->entries[i];
    struct sighting whole = s->sighting;
    whole.c = s->original;
    AUTO_TRIAL t = { 0 };
    const int r = trial_run(helpers, &whole, e->section, &t, error);
    if (r < 0 || t.result != TRIAL_FAILS)
        return r;
    e->trial.result = TRIAL_UNSETTLED;
    e->trial.detail = xstrdup("the reduced case passes, but the original still fails");
    return 1;
}

/* Returns its index. */
static size_t add_own(struct line *line, const struct driver *d)
{
    for (size_t i = 0; i < line->count; i++) {
        struct entry *e = &line->entries[i];
        e->own = e->trial.result == TRIAL_FAILS && str_eq(e->trial.build.hex, d->build.hex);
        if (e->own)
            return i;
    }
    const size_t at = own_place(line, d);
    (void)PUSH(line->entries, line->count);
    memmove(&line->entries[at + 1], &line->entries[at],
            (line->count - 1 - at) * sizeof *line->entries);
    line->entries[at] =
        (struct entry){ .trial = { .result = TRIAL_FAILS, .version = xstrdup(d->version) },
                        .own = true };
    return at;
}

static json_t *name_json(const struct line *line, size_t i)
{
    if (i >= line->count)
        return json_null();
    const struct entry *e = &line->entries[i];
    return json_text(e->section ? e->section->name : e->trial.version);
}

static json_t *releases_json(const struct line *line)
{
    json_t *releases = json_array();
    for (size_t i = 0; i < line->count; i++) {
        const struct trial *t = &line->entries[i].trial;
        json_array_append_new(
            releases, json_pack("{so so ss so sb}", "name", name_json(line, i), "version",
                                json_text(t->version), "result", trial_result_name(t->result),
                                "detail", json_text(t->detail), "own", line->entries[i].own));
    }
    return releases;
}

/* The sighting's own build alone makes no range. */
static json_t *conclude(struct line *line, const struct driver *d)
{
    size_t good = SIZE_MAX, first = SIZE_MAX, last = SIZE_MAX, fixed = SIZE_MAX;
    if (find(line, 0, 1, TRIAL_PASSES, TRIAL_FAILS) != SIZE_MAX) {
        const size_t own = add_own(line, d);
        good = find(line, own, -1, TRIAL_PASSES, TRIAL_PASSES);
        first = find(line, good + 1, 1, TRIAL_FAILS, TRIAL_FAILS);
        fixed = first_fixed(line, own);
        /* If the newest are unsettled, nobody knows where it ends. */
        if (fixed != SIZE_MAX || result_at(line, line->count - 1) == TRIAL_FAILS)
            last = find(line, line->count - 1, -1, TRIAL_FAILS, TRIAL_FAILS);
    }
    return json_pack("{so so so so so}", "first_bad", name_json(line, first), "last_good",
                     name_json(line, good), "last_bad", name_json(line, last), "first_fixed",
                     name_json(line, fixed), "releases", releases_json(line));
}

static int search_line(const struct helpers *helpers, const struct release_search *s,
                       struct line *line, struct error *error)
{
    const struct driver_config checker = { .name = CHECKER_NAME,
                                           .disabled = helpers->checker.missing != NULL };
    AUTO_HELPERS *own = helpers_for_checking(&checker, 1);
    int r;
    do {
        r = try_releases(own, s, line, error);
        if (r == 0)
            r = confirm_fix(own, s, line, error);
    } while (r > 0);
    return r;
}

int releases_search(const struct helpers *helpers, const struct release_search *search,
                    json_t **ret, struct error *error)
{
    AUTO(line_clear) struct line line = { 0 };
    list_releases(&helpers->releases, search->driver, &line);
    const int r = line.count ? search_line(helpers, search, &line, error) : 0;
    if (r == 0)
        *ret = conclude(&line, search->driver);
    return r;
}
