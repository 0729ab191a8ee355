/* Types, laid out as OpenCL C has them. In memory an integer counts as signed. */
#include "lang/spirv/builder.h"

/* Those that lie deeper are opaque, so that a walk may recurse. */
#define DEPTH_MAX 64
#define SIZE_LIMIT (UINT64_C(1) << 48)

static const struct {
    const char *storage, *spelling;
} spaces[] = {
    [SPACE_PRIVATE] = { "Function", "" },
    [SPACE_GLOBAL] = { "CrossWorkgroup", "global " },
    [SPACE_LOCAL] = { "Workgroup", "local " },
    [SPACE_CONSTANT] = { "UniformConstant", "constant " },
    [SPACE_GENERIC] = { "Generic", "" },
};

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void describe_number(struct builder *b, struct value_type number, struct made *m)
{
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        struct buf spelling = { 0 };
        value_type_write(number, &spelling);
        m->types[is_signed] = (struct type){ .kind = TYPE_NUMBER,
                                             .number = number,
                                             .size = value_type_size(number),
                                             .spelling = builder_keep(b, buf_take(&spelling)) };
        /* Each signed type comes just before its unsigned one. */
        number.scalar -= !is_signed && !scalar_is_float(number.scalar);
    }
    m->alignment = m->types[0].size;
}

static void describe_pointer(struct builder *b, const struct instruction *i, struct made *m)
{
    enum address_space space = SPACE_GENERIC;
    while (space > SPACE_PRIVATE && !str_eq(instruction_word(i, 0), spaces[space].storage))
        space--;
    m->pointee = *builder_type(b, instruction_operand(i, 1), true);
    m->pointee.space = space;
    m->alignment = b->pointer_size;
    m->types[0] =
        (struct type){ .kind = TYPE_POINTER,
                       .element = &m->pointee,
                       .size = m->alignment,
                       .spelling = builder_keep(
                           b, xasprintf("%s%s *", spaces[space].spelling, m->pointee.spelling)) };
}

static void describe_array(struct builder *b, const struct instruction *i, struct made *m)
{
    const struct type *element = builder_type(b, i->named[0], true);
    const uint64_t length = constant_number(instruction_operand(i, 1));
    m->alignment = MADE(b, i->named[0])->alignment;
    m->types[0] = (struct type){
        .kind = TYPE_ARRAY,
        .element = element,
        .length = length,
        .size = element->size && length < SIZE_LIMIT / element->size ? length * element->size : 0,
        .spelling = builder_keep(b, xasprintf("%s[]", element->spelling))
    };
}

static void describe_struct(struct builder *b, struct node *file, const struct instruction *i,
                            struct made *m)
{
    const bool is_packed = instruction_decoration(i, "CPacked");
    struct node *record = builder_open(b, file, NODE_RECORD, i, &m->types[0]);
    uint64_t size = 0;
    for (uint32_t k = 0; k < i->count && i->named[k]; k++) {
        const uint64_t alignment = is_packed ? 1 : MAX(MADE(b, i->named[k])->alignment, 1);
        struct node *field =
            builder_open(b, record, NODE_FIELD, i, builder_type(b, i->named[k], true));
        field->offset = round_up(size, alignment);
        size = MIN(field->offset + field->type->size, SIZE_LIMIT);
        m->alignment = MAX(m->alignment, alignment);
    }
    builder_close(b, record);
    m->types[0] = (struct type){ .kind = TYPE_RECORD,
                                 .record = record,
                                 .size = round_up(size, m->alignment),
                                 .spelling = "struct" };
}

static void describe_image(struct builder *b, const struct instruction *i, struct made *m)
{
    const char *access = instruction_word(i, 7);
    const bool is_plain = str_eq(instruction_word(i, 1), "2D") &&
                          str_eq(instruction_word(i, 2), "0") &&
                          str_eq(instruction_word(i, 3), "0");
    m->types[0] = (struct type){ .kind = TYPE_IMAGE,
                                 .spelling = builder_keep(
                                     b, xasprintf("%s %s",
                                                  str_eq(access, "WriteOnly")   ? "write_only"
                                                  : str_eq(access, "ReadWrite") ? "read_write"
                                                                                : "read_only",
                                                  is_plain ? "image2d_t" : "image")) };
}

static struct type other_type(const struct instruction *i)
{
    static const struct {
        const char *op, *spelling;
        enum type_kind kind;
    } rows[] = {
        { "TypeVoid", "void", TYPE_VOID },
        { "TypeBool", "bool", TYPE_BOOL },
        { "TypeSampler", "sampler_t", TYPE_SAMPLER },
        { "TypePipe", "pipe ", TYPE_OTHER },
        { "TypeQueue", "queue_t", TYPE_OTHER },
        { "TypeDeviceEvent", "clk_event_t", TYPE_OTHER },
    };
    for (size_t k = 0; k < ARRAY_SIZE(rows); k++)
        if (instruction_is(i, rows[k].op))
            return (struct type){ .kind = rows[k].kind, .spelling = rows[k].spelling };
    return (struct type){ .kind = TYPE_OTHER, .spelling = i->id };
}

static void describe(struct builder *b, struct node *file, const struct instruction *i)
{
    struct made *m = MADE(b, i);
    struct value_type number;
    for (uint32_t k = 0; k < i->count; k++)
        m->depth = MAX(m->depth, i->named[k] ? MADE(b, i->named[k])->depth + 1 : 0);
    m->alignment = 1;
    if (type_number(i, &number)) {
        describe_number(b, number, m);
        return;
    }
    const char *op = m->depth < DEPTH_MAX ? i->op : "";
    if (str_eq(op, "TypePointer"))
        describe_pointer(b, i, m);
    else if (str_eq(op, "TypeArray") && instruction_operand(i, 0))
        describe_array(b, i, m);
    else if (str_eq(op, "TypeStruct"))
        describe_struct(b, file, i, m);
    else if (str_eq(op, "TypeImage"))
        describe_image(b, i, m);
    else
        m->types[0] = other_type(i);
    m->types[1] = m->types[0];
}

void builder_add_types(struct builder *b, struct node *file)
{
    b->pointer_size = module_find_op(&b->module, "MemoryModel", "Physical32") ? 4 : 8;
    FOR_INSTRUCTIONS (i, &b->module) {
        /* A struct may hold a pointer to itself, whose size is all that it needs to know. */
        if (instruction_is(i, "TypeForwardPointer") && instruction_operand(i, 0))
            describe(b, file, i->named[0]);
        else if (i->id && str_starts(i->op, "Type"))
            describe(b, file, i);
    }
}
