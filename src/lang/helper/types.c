/* Clang's types as ours. Each is described once, and spelled as a user would write it. */
#include <search.h>

#include "lang/helper/builder.h"

/* Clang's numbers for the address spaces. */
enum { AS_NONE, AS_GLOBAL, AS_LOCAL, AS_CONSTANT, AS_PRIVATE, AS_GENERIC };

struct qualifiers {
    uint8_t space;
    bool is_const, is_volatile;
};

struct known_type {
    const void *canonical;
    struct qualifiers qualifiers;
    uint32_t index;
};

static int compare_known(const void *a, const void *b)
{
    const struct known_type *left = a, *right = b;
    if (left->canonical != right->canonical)
        return (uintptr_t)left->canonical < (uintptr_t)right->canonical ? -1 : 1;
    return memcmp(&left->qualifiers, &right->qualifiers, sizeof left->qualifiers);
}

bool has_address_space(CXType type)
{
    return type.kind != CXType_Invalid && clang_getAddressSpace(type) != AS_NONE;
}

static struct qualifiers qualifiers_of(CXType type)
{
    static const uint8_t spaces[] = {
        [AS_GLOBAL] = SPACE_GLOBAL,
        [AS_LOCAL] = SPACE_LOCAL,
        [AS_CONSTANT] = SPACE_CONSTANT,
        [AS_GENERIC] = SPACE_GENERIC,
    };
    const unsigned space = clang_getAddressSpace(type);
    return (struct qualifiers){ .space = space < ARRAY_SIZE(spaces) ? spaces[space] : SPACE_PRIVATE,
                                .is_const = clang_isConstQualifiedType(type),
                                .is_volatile = clang_isVolatileQualifiedType(type) };
}

static bool scalar_of(CXType type, uint8_t *ret)
{
    static const struct {
        enum CXTypeKind kind;
        enum scalar scalar;
    } scalars[] = {
        { CXType_Char_S, SCALAR_CHAR },   { CXType_SChar, SCALAR_CHAR },
        { CXType_UChar, SCALAR_UCHAR },   { CXType_Short, SCALAR_SHORT },
        { CXType_UShort, SCALAR_USHORT }, { CXType_Int, SCALAR_INT },
        { CXType_UInt, SCALAR_UINT },     { CXType_Long, SCALAR_LONG },
        { CXType_ULong, SCALAR_ULONG },   { CXType_Half, SCALAR_HALF },
        { CXType_Float, SCALAR_FLOAT },   { CXType_Double, SCALAR_DOUBLE },
    };
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    for (size_t i = 0; i < ARRAY_SIZE(scalars); i++) {
        if (scalars[i].kind == type.kind) {
            *ret = (uint8_t)scalars[i].scalar;
            return true;
        }
    }
    return false;
}

static bool describe_number(CXType type, struct wire_type *w)
{
    const bool is_vector = type.kind == CXType_ExtVector || type.kind == CXType_Vector;
    const long long width = is_vector ? clang_getNumElements(type) : 1;
    if (width < 1 || (width > 4 && width != 8 && width != 16) ||
        !scalar_of(is_vector ? clang_getCanonicalType(clang_getElementType(type)) : type,
                   &w->scalar))
        return false;
    w->width = (uint8_t)width;
    return true;
}

static enum type_kind kind_of(CXType type)
{
    switch (type.kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Bool:
        return TYPE_BOOL;
    case CXType_Pointer:
        return TYPE_POINTER;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
        return TYPE_ARRAY;
    case CXType_Record:
        return TYPE_RECORD;
    case CXType_OCLSampler:
        return TYPE_SAMPLER;
    default:
        return type.kind >= CXType_OCLImage1dRO && type.kind <= CXType_OCLImage3dRW ? TYPE_IMAGE
                                                                                    : TYPE_OTHER;
    }
}

/* Clang's spelling, less the qualifiers. A record has the name of its typedef if it has no tag. */
static uint32_t spell_as_clang(struct builder *b, CXType type)
{
    const CXString text = clang_getTypeSpelling(type);
    AUTO_STRINGS words = { 0 };
    strings_split(&words, clang_getCString(text), " ");
    clang_disposeString(text);
    AUTO_BUF out = { 0 };
    for (size_t i = 0; i < words.count; i++)
        if (!str_has_word("const volatile __private __global __local __constant __generic",
                          words.items[i]))
            buf_join(&out, " ", words.items[i]);
    return add_string(b, out.data);
}

/* The qualifiers of what a pointer points to, each with a blank after it. */
static char *spell_qualifiers(const struct builder *b, const struct wire_type *w)
{
    const char *const spaces[] = {
        [SPACE_PRIVATE] = b->has_generic ? "private " : "",
        [SPACE_GLOBAL] = "global ",
        [SPACE_LOCAL] = "local ",
        [SPACE_CONSTANT] = "constant ",
        [SPACE_GENERIC] = "",
    };
    return xasprintf("%s%s%s", spaces[w->space], w->is_const ? "const " : "",
                     w->is_volatile ? "volatile " : "");
}

/* A declarator grows from the inside out, down to a type that is neither pointer nor array. */
static uint32_t spell_derived(struct builder *b, const struct wire_type *w)
{
    AUTO_FREE char *declarator = xstrdup("");
    bool pointed_to = false;
    for (;; w = &b->types[w->element]) {
        AUTO_FREE char *qualifiers = pointed_to ? spell_qualifiers(b, w) : xstrdup("");
        AUTO_FREE char *inner = MOVE(declarator);
        if (w->kind == TYPE_POINTER) {
            declarator = xasprintf("*%s%s", qualifiers, inner);
            pointed_to = true;
        } else if (w->kind == TYPE_ARRAY) {
            /* A precision of 0 prints nothing for a length of 0. */
            declarator = xasprintf(*inner == '*' ? "(%s)[%.0llu]" : "%s[%.0llu]", inner,
                                   (unsigned long long)w->length);
        } else {
            declarator = xasprintf("%s%s%s%s", qualifiers, b->strings.data + w->spelling,
                                   *inner == '[' ? "" : " ", inner);
            return add_string(b, declarator);
        }
    }
}

static uint32_t add_qualified(struct builder *b, CXType type, struct qualifiers qualifiers);

static void describe(struct builder *b, CXType type, struct qualifiers q, struct wire_type *w)
{
    if (describe_number(type, w)) {
        AUTO_BUF name = { 0 };
        value_type_write((struct value_type){ w->scalar, w->width }, &name);
        w->kind = TYPE_NUMBER;
        w->spelling = add_string(b, name.data);
    } else if (w->kind == TYPE_POINTER) {
        w->element = add_type(b, clang_getPointeeType(type));
        w->spelling = spell_derived(b, w);
    } else if (w->kind == TYPE_ARRAY) {
        /* Clang moves the qualifiers of the elements to the array. */
        w->element = add_qualified(b, clang_getCanonicalType(clang_getArrayElementType(type)), q);
        w->length = (uint64_t)MAX(clang_getArraySize(type), 0);
        w->spelling = spell_derived(b, w);
    } else {
        w->spelling = spell_as_clang(b, type);
    }
}

static uint32_t add_qualified(struct builder *b, CXType type, struct qualifiers qualifiers)
{
    struct known_type key = { .canonical = type.data[0], .qualifiers = qualifiers };
    struct known_type *const *found = tfind(&key, &b->known_types, compare_known);
    if (found)
        return (*found)->index;

    struct wire_type w = { .kind = (uint8_t)kind_of(type),
                           .record = WIRE_NONE,
                           .space = qualifiers.space,
                           .is_const = qualifiers.is_const,
                           .is_volatile = qualifiers.is_volatile };
    describe(b, type, qualifiers, &w);
    /* Libclang crashes on the size of its own placeholder types. */
    if (w.kind != TYPE_VOID && w.kind != TYPE_OTHER)
        w.size = (uint64_t)MAX(clang_Type_getSizeOf(type), 0);
    key.index = (uint32_t)b->n_types;
    *PUSH(b->types, b->n_types) = w;
    if (w.kind == TYPE_RECORD)
        add_link(&b->type_references, clang_getTypeDeclaration(type), key.index);
    tsearch(xmemdup(&key, sizeof key), &b->known_types, compare_known);
    return key.index;
}

uint32_t add_type(struct builder *b, CXType type)
{
    if (type.kind == CXType_Invalid)
        return VOID_TYPE;
    type = clang_getCanonicalType(type);
    return add_qualified(b, type, qualifiers_of(type));
}

uint32_t decay_type(struct builder *b, uint32_t type)
{
    if (b->types[type].kind != TYPE_ARRAY)
        return type;
    struct wire_type w = { .kind = TYPE_POINTER,
                           .element = b->types[type].element,
                           .record = WIRE_NONE,
                           .size = sizeof(uint64_t) };
    w.spelling = spell_derived(b, &w);
    *PUSH(b->types, b->n_types) = w;
    return (uint32_t)b->n_types - 1;
}
