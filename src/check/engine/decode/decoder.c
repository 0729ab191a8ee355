#include "check/engine/decode/decoder.h"

#include <string.h>

#include "base/buf.h"
#include "base/random.h"
#include "check/engine/moves.h"

static struct value **find(struct value **table, size_t capacity, const void *ref)
{
    size_t i = random_mix((uintptr_t)ref) & (capacity - 1);
    while (table[i] && table[i]->ref != ref)
        i = (i + 1) & (capacity - 1);
    return &table[i];
}

struct value *value_of(struct decoder *d, const void *ref)
{
    if (2 * d->n_values >= d->capacity) {
        const size_t capacity = MAX(4 * d->capacity, 1024);
        struct value **table = xcalloc(capacity, sizeof(struct value *));
        for (size_t i = 0; i < d->capacity; i++)
            if (d->table[i])
                *find(table, capacity, d->table[i]->ref) = d->table[i];
        free(d->table);
        d->table = table;
        d->capacity = capacity;
    }
    struct value **v = find(d->table, d->capacity, ref);
    if (!*v) {
        *v = xcalloc(1, sizeof **v);
        (*v)->ref = (LLVMValueRef)ref;
        d->n_values++;
    }
    return *v;
}

void values_free(struct decoder *d)
{
    for (size_t i = 0; i < d->capacity; i++)
        free(d->table[i]);
    free(d->table);
}

bool type_is_wide(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 128;
}

struct operand operand_of_type(const struct decoder *d, LLVMTypeRef type)
{
    if (type_is_wide(type))
        return (struct operand){ .lanes = 2, .width = 64, .scalar = SCALAR_ULONG };
    uint32_t lanes = 1;
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        lanes = LLVMGetVectorSize(type);
        type = LLVMGetElementType(type);
    }
    struct operand o = { .lanes = (uint8_t)lanes };
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64) {
        o.width = (uint8_t)LLVMGetIntTypeWidth(type);
        o.scalar = o.width <= 8    ? SCALAR_CHAR
                   : o.width == 16 ? SCALAR_SHORT
                   : o.width == 32 ? SCALAR_INT
                                   : SCALAR_LONG;
    } else if (kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind ||
               kind == LLVMDoubleTypeKind) {
        o.is_real = true;
        o.scalar = kind == LLVMHalfTypeKind    ? SCALAR_HALF
                   : kind == LLVMFloatTypeKind ? SCALAR_FLOAT
                                               : SCALAR_DOUBLE;
        o.width = (uint8_t)(8 * scalar_size(o.scalar));
    } else if (kind == LLVMPointerTypeKind) {
        o.is_pointer = true;
        o.width = (uint8_t)d->program->pointer_width;
    }
    return o.width && lanes <= LANES_MAX ? o : (struct operand){ 0 };
}

LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

const char *called_name(LLVMValueRef instruction)
{
    size_t length;
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    return callee && LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &length) : "";
}

bool has_attribute(LLVMValueRef function, uint32_t parameter, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1,
                                       LLVMGetEnumAttributeKindForName(name, strlen(name))) != NULL;
}

struct op *emit(struct decoder *d, op_fn *run)
{
    struct op *op = PUSH(d->program->ops, d->program->n_ops);
    op->run = run;
    op->site = d->site;
    op->lanes = 1;
    return op;
}

void emit_move(struct decoder *d, int32_t to, int32_t from, uint32_t lanes)
{
    if (to == from)
        return;
    struct op *op = emit(d, lanes == 1 ? op_move : op_move_lanes);
    op->to = to;
    op->a = from;
    op->lanes = (uint8_t)lanes;
}

void emit_unsupported(struct decoder *d, const char *format, ...)
{
    struct buf text = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&text, format, args);
    va_end(args);
    emit(d, op_unsupported)->x.data = own(d, buf_take(&text));
}

int32_t slot_lasting(struct decoder *d, uint32_t lanes, struct slot_type type)
{
    struct function *f = d->function;
    const int32_t slot = f->base + LANE * (int32_t)f->n_lasting;
    for (uint32_t i = 0; i < MAX(lanes, 1); i++)
        *PUSH(f->lasting, f->n_lasting) = type;
    return slot;
}

int32_t slot_temporary(struct decoder *d, uint32_t lanes)
{
    if (d->n_spare[lanes] > 0)
        return d->spare[lanes][--d->n_spare[lanes]];
    const int32_t slot = d->top;
    d->top += LANE * (int32_t)MAX(lanes, 1);
    d->end = MAX(d->end, d->top);
    return slot;
}

void slot_release(struct decoder *d, int32_t slot, uint32_t lanes)
{
    if (d->n_spare[lanes] < SPARES_MAX)
        d->spare[lanes][d->n_spare[lanes]++] = slot;
}

int32_t slot_constant(struct decoder *d, const struct lane *lanes, uint32_t count)
{
    struct program *p = d->program;
    for (uint32_t i = count; i-- > 0;)
        *PUSH(p->constants, p->n_constants) = lanes[i];
    return -LANE * (int32_t)p->n_constants;
}

void *own(struct decoder *d, void *memory)
{
    return *PUSH(d->program->owned, d->program->n_owned) = memory;
}
