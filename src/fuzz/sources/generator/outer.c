/* What lies outside the kernel: tables, the program's variables, and helper functions. */
#include "fuzz/sources/generator/generator.h"

/* Bytes of unformatted statements. */
enum { HELPER_BODY = 200, WAITING_BODY = 350 };

static void write_table(struct generator *g, const char *memory)
{
    const struct shape *element =
        g->n_records > 0 && one_in(g, 4) ? g->records[0] : number_shape(g, pick_type(g));
    const struct shape *shape = array_shape(g, element, 2 + pick(g, 5));
    const char *name = new_global_name(g, "table");
    buf_addf(&g->out, "%s ", memory);
    write_declarator(g, shape, name);
    buf_adds(&g->out, " = ");
    write_initialiser(g, shape, true);
    buf_adds(&g->out, ";");
    add_variable(g, name, shape, ACCESS_READ);
    if (!str_eq(memory, "global") || element->kind != SHAPE_NUMBER)
        return;
    const char *pointer = new_global_name(g, "into");
    buf_addf(&g->out, "global %s *global %s = &%s[%u];", element->name, pointer, name,
             pick(g, shape->count));
    add_variable(g, keep(g, xasprintf("(*%s)", pointer)), element, ACCESS_READ);
}

void write_outer_variables(struct generator *g)
{
    for (uint32_t n = has(g, FEATURE(TABLES)) ? 1 + pick(g, 2) : 0; n > 0; n--)
        write_table(g, "constant");
    if (has(g, FEATURE(GLOBALS)))
        write_table(g, one_in(g, 3) ? "static global" : "global");
}

/* A second launch would find what the first has left, so then the item sets its element first. */
void write_own_global(struct generator *g)
{
    const struct value_type type = pick_type(g);
    const char *name = new_global_name(g, "own");
    const size_t start = g->out.length;
    buf_adds(&g->out, one_in(g, 2) ? "static " : "");
    say(g, type, "global $T %s[%u]%s;", name, g->items, one_in(g, 2) ? " = {$k, $k}" : "");
    buf_adds(&g->ahead, take_back(g, start));
    const char *own = keep(g, xasprintf("%s[%s]", name, g->item));
    if (has(g, FEATURE(LAUNCHES)))
        say(g, type, "%s = $E;", own);
    add_variable(g, own, number_shape(g, type), ACCESS_POINT)->memory = IN_GLOBAL;
}

static enum helper_kind pick_kind(struct generator *g)
{
    if (has_barriers(g) && one_in(g, 2))
        return HELPER_WAITS;
    if (g->n_records > 0 && one_in(g, 2))
        return HELPER_RECORD;
    return has_any(g, FEATURE(POINTERS) | FEATURE(GENERIC)) && one_in(g, 2) ? HELPER_STORES
                                                                            : HELPER_VALUE;
}

/* Returns it as a variable reads. */
static const char *write_first_parameter(struct generator *g, const struct helper *h)
{
    const char *name = new_name(g);
    const struct shape *shape = h->record ? h->record : number_shape(g, h->result);
    if (h->kind == HELPER_WAITS) {
        buf_addf(&g->out, "uint %s", name);
        g->uniform = name;
        if (g->tile.name)
            say(g, g->tile.type, ", %s $T *%s", memory_name(g->tile.memory), g->tile.name);
        add_variable(g, name, number_shape(g, UINT_TYPE), ACCESS_READ);
        return name;
    }
    const bool is_pointer = h->kind == HELPER_STORES;
    buf_addf(&g->out, "%s %s%s", shape->name, is_pointer ? "*" : "", name);
    name = is_pointer ? keep(g, xasprintf("(*%s)", name)) : name;
    add_variable(g, name, shape, ACCESS_POINT)->memory =
        is_pointer && has(g, FEATURE(GENERIC)) ? IN_ANY : IN_PRIVATE;
    return name;
}

static void write_other_parameters(struct generator *g, struct helper *h)
{
    h->n_parameters = 2 + pick(g, MAX_PARAMETERS - 1);
    h->parameters[0] = h->result;
    for (uint32_t i = 1; i < h->n_parameters; i++) {
        const char *name = new_name(g);
        h->parameters[i] = pick_type(g);
        say(g, h->parameters[i], ", $T %s", name);
        add_variable(g, name, number_shape(g, h->parameters[i]), ACCESS_POINT);
    }
}

static void write_mixed_total(struct generator *g, struct value_type type)
{
    const struct place total =
        place_in(g, &(struct variable){ .text = g->total, .shape = number_shape(g, UINT_TYPE) });
    say(g, type, "%s", scalar_is_float(type.scalar) ? "fmin($e, " : "($e ^ ");
    write_read(g, &total, type, 0);
    buf_adds(&g->out, ");");
}

static void write_result(struct generator *g, const struct helper *h, const char *first)
{
    if (h->kind == HELPER_RECORD) {
        const struct place field =
            place_in(g, &(struct variable){ .text = first, .shape = h->record });
        write_place(g, &field, 1);
        buf_adds(&g->out, " = ");
        write_mixed_total(g, field.type);
        buf_addf(&g->out, "return %s;", first);
        return;
    }
    buf_addf(&g->out, h->kind == HELPER_STORES ? "%s = " : "%s ",
             h->kind == HELPER_STORES ? first : "return");
    write_mixed_total(g, h->result);
}

static void write_helper(struct generator *g)
{
    const size_t outer = g->n_variables;
    struct helper *h = &g->helpers[g->n_helpers];
    h->name = new_global_name(g, "get");
    h->result = pick_type(g);
    h->kind = pick_kind(g);
    h->record = h->kind == HELPER_RECORD ? g->records[pick(g, g->n_records)] : NULL;
    if (has(g, FEATURE(NOINLINE)) && !one_in(g, 3))
        buf_adds(&g->out, "__attribute__((noinline)) ");
    say(g, h->result, "%s %s(",
        h->record                  ? h->record->name
        : h->kind == HELPER_STORES ? "void"
                                   : "$T",
        h->name);
    const char *first = write_first_parameter(g, h);
    write_other_parameters(g, h);
    buf_adds(&g->out, ") {");
    const bool waits = h->kind == HELPER_WAITS;
    if (waits)
        write_local_ids(g);
    write_total(g, "$E");
    /* Starting deep leaves room for one loop only, which bounds the cost of a call. */
    const struct context c = { .depth = 2,
                               .company = waits ? GROUP : ALONE,
                               .may_return = !waits && !h->record,
                               .helper = h };
    write_statements(g, c, waits ? WAITING_BODY : HELPER_BODY);
    if (waits)
        write_fold(g, &g->variables[g->n_variables - 1]);
    write_result(g, h, first);
    buf_adds(&g->out, "}");
    g->n_variables = outer;
    g->uniform = g->local_item = g->members = NULL;
    g->n_helpers++;
    /* Helpers call only the first, so calls cannot multiply along a chain. */
    g->n_callable = 1;
}

void write_helpers(struct generator *g)
{
    for (uint32_t n = has(g, FEATURE(HELPERS)) ? 1 + pick(g, 2) : 0; n > 0; n--)
        write_helper(g);
    g->n_callable = g->n_helpers;
}

void write_helper_call(struct generator *g, struct context c)
{
    const struct helper *h = &g->helpers[pick(g, g->n_helpers)];
    if (h->kind == HELPER_VALUE || (h->kind == HELPER_WAITS && c.company != GROUP)) {
        write_assignment(g, c);
        return;
    }
    const char *name = h->kind == HELPER_STORES ? pick_address(g, h->result) : new_name(g);
    if (h->kind == HELPER_STORES) {
        buf_addf(&g->out, "%s(%s", h->name, name);
    } else if (h->kind == HELPER_RECORD) {
        buf_addf(&g->out, "%s %s = ", h->record->name, name);
        write_initialiser(g, h->record, false);
        buf_addf(&g->out, "; %s = %s(%s", name, h->name, name);
    } else {
        say(g, h->result, "$T %s = %s($U%s%s", name, h->name, g->tile.name ? ", " : "",
            g->tile.name ? g->tile.name : "");
    }
    write_arguments(g, h, 1);
    buf_adds(&g->out, ");");
    if (h->kind != HELPER_STORES)
        add_variable(g, name, h->record ? h->record : number_shape(g, h->result), ACCESS_POINT);
}
