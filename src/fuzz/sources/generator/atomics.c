/*
 * Atomics, of OpenCL C 1.x or of C11. A shared counter only ever sees one commutative operation,
 * whose result is unused. On an item's own cell anything goes, and the results count.
 */
#include "fuzz/sources/generator/generator.h"

#define ORDER "memory_order_${relaxed relaxed acquire release acq_rel seq_cst}"

static const char *const operations[] = { "add", "sub", "xor", "or", "and", "min", "max" };

static bool is_c11(const struct generator *g)
{
    return has(g, FEATURE(C11_ATOMICS));
}

static const char *old_prefix(const struct generator *g)
{
    return has(g, FEATURE(LONG_ATOMICS)) ? "atom" : "atomic";
}

static const char *atomic_type(struct generator *g)
{
    return keep(g, xasprintf("%s%s", is_c11(g) ? "atomic_" : "", type_name(g, g->atomics.type)));
}

static const char *add_cells(struct generator *g, size_t count)
{
    return add_buffer(g, keep(g, xasprintf("global %s *", atomic_type(g))), g->atomics.type, count,
                      OUTPUT_COMPARED);
}

void write_atomic_setup(struct generator *g)
{
    if (!has_any(g, FEATURE(ATOMICS) | FEATURE(C11_ATOMICS) | FEATURE(LONG_ATOMICS)))
        return;
    const enum scalar first = has(g, FEATURE(LONG_ATOMICS)) ? SCALAR_LONG : SCALAR_INT;
    g->atomics.type = (struct value_type){ first + pick(g, 2), 1 };
    if (!has(g, FEATURE(LOCAL_MEMORY)))
        return;
    const char *name = g->atomics.local = new_name(g);
    g->atomics.local_operation = operations[pick(g, ARRAY_SIZE(operations))];
    buf_addf(&g->out, "local %s %s; if (%s == 0)", atomic_type(g), name, g->local_item);
    say(g, g->atomics.type, is_c11(g) ? " atomic_init(&%s, $k);" : " %s = $k;", name);
    buf_adds(&g->out, group_barrier(g, IN_LOCAL));
}

void write_atomic_results(struct generator *g)
{
    if (!g->atomics.local)
        return;
    buf_addf(&g->out, "%s%s += (uint)", group_barrier(g, IN_LOCAL), g->total);
    buf_addf(&g->out, is_c11(g) ? "atomic_load(&%s);" : "%s;", g->atomics.local);
}

/* On the subject. */
static const char *update_text(struct generator *g, const char *operation, const char *scope)
{
    const char *operand = one_in(g, 4) ? pick_word(g, "$k #1 ($T)$U") : "$e";
    if (!is_c11(g))
        return keep(g, xasprintf("%s_%s($@, %s)", old_prefix(g), operation, operand));
    if (one_in(g, 4))
        return keep(g, xasprintf("atomic_fetch_%s($@, %s)", operation, operand));
    return keep(g, xasprintf("atomic_fetch_%s_explicit($@, %s, " ORDER ", memory_scope_%s)",
                             operation, operand, scope));
}

static void write_c11_on_own(struct generator *g)
{
    const struct value_type type = g->atomics.type;
    const uint32_t kind = pick(g, 4);
    if (kind == 0) {
        declare(g, type, "atomic_exchange_explicit($@, $e, " ORDER ")");
    } else if (kind == 1) {
        say(g, type, "atomic_store_explicit($@, $e, memory_order_${relaxed release seq_cst});");
    } else if (kind == 2) {
        say(g, type,
            "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, "
            "memory_order_${acquire release acq_rel}, memory_scope_${work_group device});");
        declare(g, type, "atomic_load_explicit($@, memory_order_${relaxed acquire seq_cst})");
    } else {
        const char *expected = declare(g, type, "atomic_load($@) ^ ($e & #1)");
        declare(g, type,
                keep(g, xasprintf("atomic_compare_exchange_strong($@, &%s, $e)", expected)));
    }
}

static void write_on_own(struct generator *g)
{
    const struct value_type type = g->atomics.type;
    if (!g->atomics.own)
        g->atomics.own = add_cells(g, g->items);
    g->subject = keep(g, xasprintf("&%s[%s]", g->atomics.own, g->item));
    if (one_in(g, 2)) {
        const char *operation = operations[pick(g, ARRAY_SIZE(operations))];
        declare(g, type, update_text(g, operation, "work_group"));
    } else if (is_c11(g)) {
        write_c11_on_own(g);
    } else {
        const char *call = pick_word(g, "inc($@) dec($@) xchg($@,$e) cmpxchg($@,*$@^($e&#1),$e)");
        declare(g, type, keep(g, xasprintf("%s_%s", old_prefix(g), call)));
    }
}

void write_atomic(struct generator *g, struct context c)
{
    (void)c;
    const struct value_type type = g->atomics.type;
    if (one_in(g, 3)) {
        write_on_own(g);
    } else if (g->atomics.local && one_in(g, 2)) {
        g->subject = keep(g, xasprintf("&%s", g->atomics.local));
        say(g, type, "%s;", update_text(g, g->atomics.local_operation, "work_group"));
    } else {
        /* Each operation has two counters, so that the address may differ between items. */
        if (!g->atomics.shared)
            g->atomics.shared = add_cells(g, 2 * ARRAY_SIZE(operations));
        const uint32_t i = pick(g, ARRAY_SIZE(operations));
        const size_t start = g->out.length;
        say(g, type, "&%s[%u%s]", g->atomics.shared, 2 * i, one_in(g, 3) ? " + ($x & 1U)" : "");
        g->subject = take_back(g, start);
        say(g, type, "%s;", update_text(g, operations[i], "device"));
    }
}
