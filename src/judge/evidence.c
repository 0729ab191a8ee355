#include "judge/evidence.h"

#include <inttypes.h>

#include "check/bounds.h"
#include "culprit/signature.h"
#include "driver/stacks/settings.h"

#define WINDOW 16
#define QUOTE_MAX 60

/* The expected and the actual value are written in one base. */
static char *component_text(const struct mismatch *m, const uint8_t *contents, size_t component)
{
    const struct data *d = &m->place->arg->out;
    const size_t at = data_offset(d, component);
    const enum scalar s = d->type.scalar;
    if (!scalar_is_float(s) && !scalar_is_signed(s) &&
        MAX(scalar_bits(s, m->want + at), scalar_bits(s, m->got + at)) > UINT16_MAX)
        return xasprintf("0x%" PRIx64, scalar_bits(s, contents + at));
    struct buf out = { 0 };
    scalar_write(s, contents + at, &out);
    return buf_take(&out);
}

/* The first line of `text` that `other` lacks. */
static char *line_not_in(const char *text, const char *other)
{
    AUTO_STRINGS lines = { 0 };
    AUTO_STRINGS others = { 0 };
    strings_split(&lines, text, "\n");
    strings_split(&others, other, "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (!strings_has(&others, lines.items[i]))
            return xasprintf("\"%.*s%s\"", QUOTE_MAX, lines.items[i],
                             strlen(lines.items[i]) > QUOTE_MAX ? "..." : "");
    return xasprintf("%zu lines", lines.count);
}

/* NULL if it is one value. */
static char *range_missed(const struct mismatch *m)
{
    return m->is_forbidden ? bounds_describe_range(m->accused->check, m->place, m->first) : NULL;
}

static void describe_values(const struct mismatch *m, struct buf *out)
{
    const struct arg *arg = m->place->arg;
    const uint32_t width = arg->out.type.width;
    AUTO_FREE char *range = range_missed(m);
    AUTO_FREE char *want = range ? MOVE(range) : component_text(m, m->want, m->first);
    AUTO_FREE char *got = component_text(m, m->got, m->first);
    buf_addf(out, "argument %u, element %zu", arg->index, m->first / width);
    if (width > 1)
        buf_addf(out, ".s%zx", m->first % width);
    buf_addf(out, ": expected %s, got %s", want, got);
    buf_addf(out, " (%zu of %zu differ)", m->differing, data_components(&arg->out));
    if (m->kind == MISMATCH_UNWRITTEN)
        buf_adds(out, arg->in.bytes ? "; the buffer is unchanged, as if never written"
                                    : "; never written");
}

static void describe_mismatch(const struct execution *e, const struct mismatch *m, struct buf *out)
{
    if (m->kind == MISMATCH_ACCEPTED) {
        buf_adds(out, "built source that the case says must be refused");
    } else if (m->kind == MISMATCH_GUARD) {
        const struct launch_result *r = &e->launches[m->launch];
        buf_addf(out, "wrote outside argument %u, into its guard zone at byte %" PRId64,
                 r->guard_index, r->guard_offset);
    } else if (m->kind == MISMATCH_MATCHED) {
        buf_addf(out, "argument %u has the values that the case says it must not",
                 m->place->arg->index);
    } else if (m->kind == MISMATCH_PRINTF) {
        AUTO_FREE char *want = line_not_in((const char *)m->want, (const char *)m->got);
        AUTO_FREE char *got = line_not_in((const char *)m->got, (const char *)m->want);
        buf_addf(out, "printf: expected %s, got %s", want, got);
    } else {
        describe_values(m, out);
    }
}

char *evidence_detail(const struct runs *h, const struct execution *e, const struct mismatch *m)
{
    struct buf out = { 0 };
    const size_t launch = m->kind != MISMATCH_NONE ? m->launch : e->n_launches;
    if (h->c->n_launches > 1 && launch < h->c->n_launches && e->phase != PHASE_BUILD) {
        const char *name = h->c->launches[launch].name;
        buf_addf(&out, "launch %zu%s%s%s: ", launch + 1, name ? " (" : "", name ? name : "",
                 name ? ")" : "");
    }
    if (m->kind != MISMATCH_NONE) {
        describe_mismatch(e, m, &out);
    } else {
        AUTO_FREE char *summary = signature_summary(e);
        AUTO_FREE char *message = signature_message(e->log);
        const bool both = e->outcome == OUTCOME_HANG || (e->outcome == OUTCOME_CRASH && message);
        buf_addf(&out, "%s%s%s", summary, both ? ": " : "", both ? e->detail : "");
    }
    return buf_take(&out);
}

char *evidence_printed(const struct runs *h, const struct execution *e)
{
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const char *text = p->arg || place_expected(p) ? NULL : (const char *)place_actual(p, e);
        AUTO_FREE char *line = text && *text ? line_not_in(text, "") : NULL;
        if (line)
            return xasprintf("printed %s", line);
    }
    return xstrdup("");
}

static json_t *component_json(const struct mismatch *m, const uint8_t *contents, size_t component)
{
    AUTO_FREE char *text = component_text(m, contents, component);
    return json_text(text);
}

static json_t *window_json(const struct mismatch *m)
{
    const struct arg *arg = m->place->arg;
    const size_t start = m->first - m->first % WINDOW;
    json_t *want = json_array(), *got = json_array(), *differs = json_array();
    for (size_t i = start; i < MIN(start + WINDOW, data_components(&arg->out)); i++) {
        json_array_append_new(want, component_json(m, m->want, i));
        json_array_append_new(got, component_json(m, m->got, i));
        json_array_append_new(differs, json_boolean(mismatch_at(m, i)));
    }
    return json_pack("{sI so so so}", "start", (json_int_t)start, "expected", want, "actual", got,
                     "differs", differs);
}

static json_t *values_json(const struct mismatch *m)
{
    const struct arg *arg = m->place->arg;
    AUTO_BUF type = { 0 };
    value_type_write(arg->out.type, &type);
    AUTO_FREE char *range = range_missed(m);
    return json_pack(
        "{so so ss sI ss sI sI sI so so so}", "determined",
        m->is_bounded ? json_integer((json_int_t)m->determined) : json_null(), "range",
        json_text(range), "kind", m->kind == MISMATCH_UNWRITTEN ? "unwritten" : "value", "argument",
        (json_int_t)arg->index, "type", buf_text(&type), "element", (json_int_t)m->first,
        "differing", (json_int_t)m->differing, "total", (json_int_t)data_components(&arg->out),
        "expected", component_json(m, m->want, m->first), "actual",
        component_json(m, m->got, m->first), "window", window_json(m));
}

static json_t *mismatch_json(const struct execution *e, const struct mismatch *m)
{
    json_t *json;
    if (m->place && (m->kind == MISMATCH_VALUE || m->kind == MISMATCH_UNWRITTEN))
        json = values_json(m);
    else if (m->kind == MISMATCH_PRINTF)
        json =
            json_pack("{ss so so}", "kind", "printf", "expected", json_text((const char *)m->want),
                      "actual", json_text((const char *)m->got));
    else if (m->kind == MISMATCH_GUARD)
        json = json_pack("{ss sI}", "kind", "guard", "argument",
                         (json_int_t)e->launches[m->launch].guard_index);
    else
        return json_null();
    json_object_set_new(json, "launch", json_integer((json_int_t)m->launch));
    return json;
}

/* Where the votes are split, the one that gave the expected values is still not called wrong. */
static json_t *other_json(const struct runs *h, const struct witness *w,
                          const struct mismatch *accused)
{
    struct mismatch m = { 0 };
    enum outcome outcome = w->execution ? vote_on(h, w, w->execution, &m) : OUTCOME_SKIP;
    if (outcome == OUTCOME_WRONG && !m.is_bounded && m.place == accused->place &&
        witness_opposes(h, w, accused))
        outcome = OUTCOME_PASS;
    AUTO_FREE char *detail = NULL;
    if (w->execution && outcome_is_failure(outcome))
        detail = evidence_detail(h, w->execution, &m);
    else if (outcome == OUTCOME_SKIP)
        detail = xstrdup(w->execution ? w->execution->detail : w->absent);
    else
        detail = xstrdup(w->detoured ? "translated for it, as it does not take the language" : "");
    return json_pack("{so so ss so}", "driver", json_text(w->driver->name), "version",
                     json_text(w->driver->version), "outcome", outcome_name(outcome), "detail",
                     json_text(detail));
}

static json_t *checks_json(const struct runs *h, const struct witness *w)
{
    json_t *checks = json_array();
    if (w->check->compiles)
        json_array_append_new(checks, json_string(h->c->language->accepted));
    if (w->check->answer == CHECK_VALID && w->check->execution)
        json_array_append_new(
            checks, json_string("run on the checker, with checks for bounds, alignment, "
                                "uninitialised values, races, barrier "
                                "divergence, signed overflow, conversions, builtin arguments, dead "
                                "pointers, aliasing and restrict: nothing found"));
    if (h->options->provenance == CASE_VERIFIED)
        json_array_append_new(checks, json_string("a shipped case, verified in advance"));
    if (w->rate.failures > 1)
        json_array_append_new(checks, json_string("repeated in a fresh process"));
    return checks;
}

json_t *evidence_json(const struct runs *h, const struct witness *w, const struct mismatch *m,
                      const struct result *result)
{
    const struct execution *e = w->execution;
    json_t *backtrace = json_array(), *others = json_array();
    for (size_t i = 0; i < e->n_frames; i++) {
        AUTO_FREE char *frame = frame_describe(&e->frames[i]);
        json_array_append_new(backtrace, json_text(frame));
    }
    for (const struct witness *o = h->witnesses; o < h->witnesses + h->n_witnesses; o++)
        if (o != w && !o->has_double && (o->execution || o->absent))
            json_array_append_new(others, other_json(h, o, m));
    json_t *votes = json_texts(&result->references);
    if (m->by_itself)
        json_array_append_new(votes, json_string("the same driver with -cl-opt-disable"));
    if (m->place && m->by_expectation)
        json_array_insert_new(votes, 0, json_string("the written expectation"));

    AUTO_FREE char *options = driver_options(w->driver, h->c);
    AUTO_STRINGS settings = { 0 };
    settings_of_case(w->driver, h->c, &settings);
    return json_pack("{so ss so so sI sI so so so so so so so so so so}", "settings",
                     json_texts(&settings), "outcome", outcome_name(result->outcome), "phase",
                     json_text(phase_name(result->phase)), "detail", json_text(result->detail),
                     "runs", (json_int_t)result->runs, "failures", (json_int_t)result->failures,
                     "options", json_text(options), "mismatch", mismatch_json(e, m), "signal",
                     e->signal ? json_integer(e->signal) : json_null(), "api_call",
                     json_text(e->api_call), "backtrace", backtrace, "build_log",
                     json_text(e->build_log), "log", json_text(e->log), "others", others, "votes",
                     votes, "checks", checks_json(h, w));
}
