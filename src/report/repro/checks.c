/* Each output gets a loop of its own, with only the conditions that it needs. */
#include "report/repro/checks.h"

#include "report/repro/helpers.h"
#include "report/repro/literal.h"

/* One output, and the C expressions for its scalar number i. */
struct comparison {
    const struct arg *arg;
    enum scalar scalar;
    size_t count; /* of scalars, with the padding of 3-vectors */
    char *actual, *expected;
};

static void comparison_clear(struct comparison *c)
{
    free(c->actual);
    free(c->expected);
}

static void add_read(struct buf *out, const struct comparison *c)
{
    const struct arg *arg = c->arg;
    const uint32_t i = arg->index;
    buf_addf(out, "    static cl_%s actual%u[%zu];\n", scalar_name(c->scalar), i, c->count);
    if (arg->kind == ARG_IMAGE)
        buf_addf(out,
                 "    CHECK(clEnqueueReadImage(queue, arg%u, CL_TRUE, (size_t[3]){ 0 }, "
                 "(size_t[3]){ %u, %u, 1 },\n"
                 "                             0, 0, actual%u, 0, NULL, NULL));\n",
                 i, arg->image.width, arg->image.height, i);
    else
        buf_addf(out,
                 "    CHECK(clEnqueueReadBuffer(queue, arg%u, CL_TRUE, 0, sizeof actual%u, "
                 "actual%u, 0, NULL, NULL));\n",
                 i, i, i);
    if (arg->padding)
        buf_addf(out,
                 "    for (size_t i = 0; i < sizeof actual%u; i++)\n"
                 "        if (\"%s\"[i %% %zu] == 'x') /* padding */\n"
                 "            ((char *)actual%u)[i] = ((const char *)expected%u)[i %% sizeof "
                 "expected%u];\n",
                 i, arg->padding, strlen(arg->padding), i, i, i);
}

static char *element(enum scalar s, const char *array, uint32_t index, const char *subscript)
{
    return s == SCALAR_HALF ? xasprintf("widen(%s%u[%s])", array, index, subscript)
                            : xasprintf("%s%u[%s]", array, index, subscript);
}

static void add_float_test(struct program *p, const struct comparison *c)
{
    const struct tolerance *t = &c->arg->tolerance;
    const char *limits = c->scalar == SCALAR_HALF    ? "0x1p-10, 0x1p-14"
                         : c->scalar == SCALAR_FLOAT ? "0x1p-23, 0x1p-126"
                                                     : "0x1p-52, 0x1p-1022";
    p->helpers |=
        HELPER_DIFFERS | (t->ulp ? HELPER_ULP : 0) | (c->scalar == SCALAR_HALF ? HELPER_HALF : 0);
    if (t->absolute > 0 || t->ulp == 0)
        buf_addf(&p->functions, "differs(%s, %s, %.17g)%s", c->actual, c->expected, t->absolute,
                 t->ulp ? " &&\n            " : "");
    if (t->ulp > 0)
        buf_addf(&p->functions, "differs(%s, %s, %.17g * ulp(%s, %s))", c->actual, c->expected,
                 (double)t->ulp, c->expected, limits);
}

static void add_test(struct program *p, const struct comparison *c)
{
    const char *a = c->actual, *e = c->expected;
    if (c->arg->out.type.width == 3)
        buf_adds(&p->functions, "i % 4 != 3 && ");
    if (scalar_is_float(c->scalar))
        add_float_test(p, c);
    else if (c->arg->tolerance.absolute > 0)
        buf_addf(&p->functions,
                 "(%s > %s ? (cl_ulong)%s - %s\n            : (cl_ulong)%s - %s) > %.17g", a, e, a,
                 e, e, a, c->arg->tolerance.absolute);
    else
        buf_addf(&p->functions, "%s != %s", a, e);
}

/* Like the case, it shows large unsigned values in hex. */
static const char *conversion(const struct data *d, const char **ret_cast)
{
    const enum scalar s = d->type.scalar;
    *ret_cast = s == SCALAR_LONG ? "(long long)" : s == SCALAR_ULONG ? "(unsigned long long)" : "";
    if (scalar_is_float(s))
        return s == SCALAR_DOUBLE ? "%.17g" : "%.9g";
    if (scalar_is_signed(s))
        return s == SCALAR_LONG ? "%lld" : "%d";
    for (size_t i = 0; i < data_components(d); i++)
        if (scalar_bits(s, d->bytes + data_offset(d, i)) > UINT16_MAX)
            return s == SCALAR_ULONG ? "%#llx" : "%#x";
    return s == SCALAR_ULONG ? "%llu" : "%u";
}

static void add_must_match(struct program *p, const struct comparison *c)
{
    const char *cast;
    const char *format = conversion(&c->arg->out, &cast);
    buf_addf(&p->functions, "    for (size_t i = 0; i < %zu; i++)\n        if (", c->count);
    add_test(p, c);
    buf_addf(&p->functions,
             " && wrong++ < 8)\n"
             "            printf(\"argument %u[%%zu]: expected %s, actual %s\\n\", %s,\n"
             "                   %s%s, %s%s);\n",
             c->arg->index, format, format, c->arg->out.type.width == 3 ? "i - i / 4" : "i", cast,
             c->expected, cast, c->actual);
}

static void add_must_differ(struct program *p, const struct comparison *c)
{
    const uint32_t i = c->arg->index;
    buf_addf(&p->functions,
             "    int differs%u = 0;\n    for (size_t i = 0; i < %zu; i++)\n        differs%u |= ",
             i, c->count, i);
    add_test(p, c);
    buf_addf(&p->functions,
             ";\n    if (!differs%u && wrong++ < 8)\n"
             "        puts(\"argument %u: expected other values than these, actual the same\");\n",
             i, i);
}

void checks_write_output(struct program *p, const struct launch *l, const struct arg *arg)
{
    const enum scalar s = arg->out.type.scalar;
    const size_t count = data_size(&arg->out) / scalar_size(s);
    buf_addc(&p->functions, '\n');
    AUTO_FREE char *name = xasprintf("expected%u", arg->index);
    const size_t period = literal_array(&p->functions, name, &arg->out, true);
    AUTO_FREE char *subscript = period == count ? xstrdup("i")
                                : period == 1   ? xstrdup("0")
                                                : xasprintf("i %% %zu", period);
    AUTO(comparison_clear)
    struct comparison c = {
        .arg = arg,
        .scalar = s,
        .count = count,
        .actual = element(s, "actual", arg->index, "i"),
        .expected = element(s, "expected", arg->index, subscript),
    };
    add_read(&p->functions, &c);
    if (l->expect_fail)
        add_must_differ(p, &c);
    else
        add_must_match(p, &c);
}

void checks_write_printed(struct program *p, const struct launch *l)
{
    struct buf *out = &p->functions;
    buf_adds(out, "\n    const char *actual = captured(1);\n    const char *expected = ");
    literal_string(out, l->expected_stdout, "                           ");
    if (launch_items(l) == 1) {
        buf_adds(out, ";\n    if (strcmp(actual, expected) != 0");
    } else if (str_ends(l->expected_stdout, "\n")) {
        p->helpers |= HELPER_SORT_LINES;
        buf_adds(out, ";\n    if (strcmp(sorted_lines(actual), sorted_lines(expected)) != 0");
    } else {
        p->helpers |= HELPER_SORT_BYTES;
        buf_adds(out, ";\n    if (strcmp(sorted_bytes(actual), sorted_bytes(expected)) != 0");
    }
    buf_adds(
        out,
        " && wrong++ < 8)\n"
        "        printf(\"expected output:\\n%s\\nactual output:\\n%s\\n\", expected, actual);\n");
}
