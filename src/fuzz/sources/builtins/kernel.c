#include "fuzz/sources/builtins/kernel.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "fuzz/sources/generator/demands.h"

struct writer {
    struct launch *launch;
    struct buf parameters, body;
    /* Of the part in hand. */
    struct part *part;
    uint32_t arguments[MAX_SLOTS];
};

static bool is_memory(char letter)
{
    return strchr("mhH", letter);
}

static struct value_type stored_type(const struct part *part, size_t slot)
{
    struct value_type type = overload_slot(&part->trial->overload, slot);
    if (part->shows_bits && scalar_is_float(type.scalar))
        type.scalar = scalar_unsigned(type.scalar);
    return type;
}

static bool is_always_literal(const struct operands *o, size_t slot)
{
    for (uint32_t call = 0; call < o->calls; call++)
        if (!(o->literals[call] >> slot & 1))
            return false;
    return true;
}

static void add_buffer(struct writer *w, size_t slot)
{
    const struct overload *overload = &w->part->trial->overload;
    const struct operands *o = &w->part->operands;
    const char letter = overload->prototype->slots[slot];
    const bool is_written = slot_is_written(overload->prototype, slot);
    struct value_type type = overload_slot(overload, slot);
    struct arg *arg = launch_put_arg(w->launch, (uint32_t)w->launch->n_args);
    w->part->outputs[slot] = w->arguments[slot] = arg->index;
    arg->kind = ARG_BUFFER;
    arg->in = (struct data){ is_written ? stored_type(w->part, slot) : type,
                             (size_t)o->items * o->calls, NULL };
    if (letter == 'm' || letter == 'h')
        arg->in = (struct data){ { arg->in.type.scalar, 1 }, data_components(&arg->in), NULL };
    arg->size = data_size(&arg->in);
    arg->in.bytes = xcalloc(arg->size, 1);
    for (size_t i = 0; !is_written && i < data_components(&arg->in); i++)
        memcpy(arg->in.bytes + data_offset(&arg->in, i), operands_at(o, slot, i),
               scalar_size(type.scalar));
    if (is_written)
        arg_compare(arg);

    type.width = is_memory(letter) ? 1 : type.width;
    buf_addf(&w->parameters, "%sglobal %s", arg->index > 0 ? ", " : "", is_written ? "" : "const ");
    value_type_write(type, &w->parameters);
    buf_addf(&w->parameters, " *%s%u", is_written ? "out" : "in", arg->index);
}

static void write_scalar(enum scalar s, const uint8_t *bytes, struct buf *out)
{
    const double x = scalar_real(s, bytes);
    const int64_t n = scalar_integer(s, bytes);
    if (scalar_is_float(s) && isfinite(x))
        buf_addf(out, "%a%s", x, s == SCALAR_HALF ? "h" : s == SCALAR_FLOAT ? "f" : "");
    else if (scalar_is_float(s))
        buf_addf(out, "(%s)%s", scalar_name(s),
                 isnan(x) ? "NAN"
                 : x < 0  ? "-INFINITY"
                          : "INFINITY");
    else if (scalar_is_signed(s) && n > INT32_MIN && n <= INT32_MAX)
        buf_addf(out, "(%s)%" PRId64, scalar_name(s), n);
    else
        buf_addf(out, "(%s)0x%" PRIx64, scalar_name(s), scalar_bits(s, bytes));
}

static void write_literal(const struct operands *o, size_t slot, uint32_t call, struct buf *out)
{
    const struct value_type type = o->values[slot].type;
    if (type.width > 1)
        buf_addf(out, "(%s%u)(", scalar_name(type.scalar), type.width);
    for (uint32_t lane = 0; lane < type.width; lane++) {
        buf_adds(out, lane > 0 ? ", " : " ");
        write_scalar(type.scalar, operands_at(o, slot, (size_t)call * type.width + lane), out);
    }
    buf_adds(out, type.width > 1 ? ")" : "");
}

static void write_operand(struct writer *w, size_t slot, uint32_t call, const char *index)
{
    const struct prototype *p = w->part->trial->overload.prototype;
    const uint32_t argument = w->arguments[slot];
    if (slot_is_written(p, slot))
        buf_addf(&w->body, "&out%u[%s]", argument, index);
    else if (is_memory(p->slots[slot]))
        buf_addf(&w->body, "%s, in%u", index, argument);
    else if (w->part->operands.literals[call] >> slot & 1)
        write_literal(&w->part->operands, slot, call, &w->body);
    else
        buf_addf(&w->body, "in%u[%s]", argument, index);
}

static void write_call(struct writer *w, uint32_t call)
{
    const struct operands *o = &w->part->operands;
    const struct prototype *p = w->part->trial->overload.prototype;
    AUTO_FREE char *name = overload_name(&w->part->trial->overload);
    AUTO_FREE char *index = o->items == 1   ? xasprintf("%u", call)
                            : o->calls == 1 ? xstrdup("i")
                                            : xasprintf("i * %u + %u", o->calls, call);
    const bool stores = is_memory(*p->slots), is_operator = !isalpha((unsigned char)*name);
    if (!stores)
        buf_addf(&w->body, "out%u[%s] = ", w->arguments[0], index);
    if (!is_operator)
        buf_addf(&w->body, "%s(", name);
    for (size_t slot = 1; p->slots[slot]; slot++) {
        if (slot > 1)
            buf_addf(&w->body, " %s ", is_operator ? name : ",");
        write_operand(w, slot, call, index);
    }
    if (stores)
        buf_addf(&w->body, ", %s, out%u", index, w->arguments[0]);
    buf_adds(&w->body, is_operator ? ";" : ");");
}

static void write_part(struct writer *w, struct part *part)
{
    w->part = part;
    const struct prototype *p = part->trial->overload.prototype;
    for (size_t slot = 0; p->slots[slot]; slot++)
        if (slot_is_written(p, slot) || !is_always_literal(&part->operands, slot))
            add_buffer(w, slot);
    for (uint32_t call = 0; call < part->operands.calls; call++)
        write_call(w, call);
}

static char *name_case(const struct part *parts, size_t count)
{
    static const char *const supplies[] = { "inputs", "constants", "inputs and constants" };
    const struct overload *first = &parts->trial->overload;
    AUTO_FREE char *name = overload_name(first);
    struct buf text = { 0 };
    buf_addf(&text, "%s on ", name);
    value_type_write(first->type, &text);
    buf_addf(&text, " %s", supplies[parts->trial->supply]);
    if (count > 1)
        buf_addf(&text, ", and %zu more", count - 1);
    return buf_take(&text);
}

struct kernel_case *parts_case(struct part *parts, size_t count)
{
    AUTO_FREE char *name = name_case(parts, count);
    struct kernel_case *c = case_new(name);
    const uint32_t items = parts->operands.items;
    struct writer w = { .launch = PUSH(c->launches, c->n_launches) };
    *w.launch = (struct launch){ .kernel = xstrdup("builtin"),
                                 .dimensions = 1,
                                 .global = { items, 1, 1 },
                                 .local = { 1, 1, 1 },
                                 .has_local = items == 1 };
    uint64_t features = 0;
    for (size_t i = 0; i < count; i++) {
        write_part(&w, &parts[i]);
        features |= parts[i].trial->features;
    }
    AUTO_FREE char *text = xasprintf("kernel void builtin(%s) {%s%s}", w.parameters.data,
                                     items > 1 ? "size_t i = get_global_id(0);" : "", w.body.data);
    demands_set_source(c, text, features);
    buf_free(&w.parameters);
    buf_free(&w.body);
    return c;
}

char *part_describe(const struct part *part, size_t element, uint32_t lane)
{
    struct buf text = { 0 };
    for (size_t slot = 1; slot < MAX_SLOTS && part->operands.values[slot].bytes; slot++) {
        const struct value_type type = part->operands.values[slot].type;
        buf_adds(&text, slot > 1 ? ", " : "");
        scalar_write(type.scalar,
                     operands_at(&part->operands, slot, element * type.width + lane % type.width),
                     &text);
    }
    return buf_take(&text);
}
