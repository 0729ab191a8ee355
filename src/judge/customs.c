#include "judge/customs.h"

#include "check/prepare.h"

/* Of the largest type. */
#define SLOT_BYTES 128

/* The buffer afterwards; NULL if it did not run. The caller frees it. */
static uint8_t *probe_run(const struct runs *h, const struct witness *w,
                          const struct kernel_case *probe)
{
    AUTO_EXECUTION *e = NULL;
    const bool ran =
        pool_run(h->helpers->pool, w->driver, &(struct job){ .c = probe }, &e, NULL) == 0 &&
        e->outcome == OUTCOME_PASS && e->n_launches == 1;
    const struct output *out = ran ? launch_result_output(e->launches, 0) : NULL;
    return out ? xmemdup(out->bytes, out->size) : NULL;
}

static uint32_t room_of(struct value_type t)
{
    return t.width == 3 ? 4 : t.width;
}

static bool changes_lanes(const struct node *n)
{
    return n->kind == NODE_CALL && !n->declaration && str_starts(n->name, "as_") && n->child &&
           n->type->kind == TYPE_NUMBER && n->child->type->kind == TYPE_NUMBER &&
           room_of(n->type->number) != room_of(n->child->type->number);
}

/* Not every device has half or double. */
static char *spell_as_integer(struct value_type t)
{
    struct buf text = { 0 };
    t.scalar = scalar_is_float(t.scalar) ? scalar_unsigned(t.scalar) : t.scalar;
    value_type_write(t, &text);
    return buf_take(&text);
}

static size_t bytes_in_use(const struct node *n)
{
    const struct value_type from = n->child->type->number, to = n->type->number;
    return MIN(from.width * scalar_size(from.scalar), to.width * scalar_size(to.scalar));
}

/* Each kind of as_TYPE copies the first slot into one of its own. */
static const struct node *find_odd_lanes(const struct runs *h, const struct witness *w)
{
    AUTO_STRINGS kinds = { 0 };
    AUTO_FREE const struct node **calls = NULL;
    size_t count = 0;
    AUTO_BUF body = { 0 };
    FOR_NODES (n, w->check->tree) {
        AUTO_FREE char *from = changes_lanes(n) ? spell_as_integer(n->child->type->number) : NULL;
        AUTO_FREE char *to = from ? spell_as_integer(n->type->number) : NULL;
        AUTO_FREE char *call = from ? xasprintf("as_%s(*(global %s *)slots)", to, from) : NULL;
        if (!call || strings_has(&kinds, call))
            continue;
        strings_add(&kinds, call);
        *PUSH(calls, count) = n;
        buf_addf(&body, "*(global %s *)(slots + %zu) = %s;\n", to, count * SLOT_BYTES, call);
    }
    if (count == 0)
        return NULL;
    const size_t size = (count + 1) * SLOT_BYTES;
    uint8_t *bytes = xcalloc(size, 1);
    for (size_t i = 0; i < SLOT_BYTES; i++)
        bytes[i] = (uint8_t)(i + 1);
    AUTO_CASE *probe = prepare_probe(
        h->c, xasprintf("kernel void probe(global uchar *slots)\n{\n%s}\n", buf_text(&body)),
        (struct data){ { SCALAR_UCHAR, 1 }, size, bytes });
    AUTO_FREE uint8_t *got = probe_run(h, w, probe);
    /* A compiler that cannot even build that has no other layout to show. */
    for (size_t i = 0; got && i < count; i++)
        if (memcmp(got + (i + 1) * SLOT_BYTES, bytes, bytes_in_use(calls[i])) != 0)
            return calls[i];
    return NULL;
}

static bool has_linear_sub_groups(const struct runs *h, const struct witness *w,
                                  const struct launch *l)
{
    static const char source[] =
        "#ifdef cl_khr_subgroups\n#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n#endif\n"
        "kernel void probe(global uchar *linear)\n{\n"
        "size_t id = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) "
        "+ get_local_id(0);\n"
        "linear[id] = id == get_sub_group_id() * get_max_sub_group_size() + "
        "get_sub_group_local_id();\n}\n";
    /* Without a local size the case has a doubt of its own. */
    if (!l->has_local)
        return true;
    const size_t size = launch_group_items(l);
    AUTO_CASE *probe = prepare_probe(h->c, xstrdup(source),
                                     (struct data){ { SCALAR_UCHAR, 1 }, size, xcalloc(size, 1) });
    probe->launches->dimensions = l->dimensions;
    probe->launches->has_local = true;
    memcpy(probe->launches->global, l->local, sizeof l->local);
    memcpy(probe->launches->local, l->local, sizeof l->local);
    AUTO_FREE uint8_t *got = probe_run(h, w, probe);
    return got && !memchr(got, 0, size);
}

char *customs_doubt(const struct runs *h, const struct witness *w, size_t launch)
{
    const struct node *odd = w->check->tree ? find_odd_lanes(h, w) : NULL;
    if (odd) {
        AUTO_FREE char *line = line_describe(w->check->tree->tokens.items[odd->first].line, h->c);
        return xasprintf("drivers may differ here: %s calls %s on another number of lanes, which "
                         "this driver does not lay out as they lie in memory",
                         line, odd->name);
    }
    if (w->check->depends & DEPENDS_ON_SUB_GROUPS &&
        !has_linear_sub_groups(h, w, &h->c->launches[launch]))
        return xstrdup("drivers may differ here: the kernel uses sub-groups, and this driver does "
                       "not fill them with work-items in the order of their ids");
    return NULL;
}
