/*
 * Oclgrind's objects cannot move, and lie in another order in every run. So pointers keep their
 * real addresses, and are translated wherever one becomes a number or a number becomes one. Objects
 * seem to lie in the order of their ranks; under `perturb` in the opposite order, each at an odd
 * multiple of its alignment.
 */
#include "check/plugin/address.h"

#include <inttypes.h>

#include "check/plugin/findings.h"
#include "check/plugin/memory.h"

/* Objects seem to have numbers in a range that real ones do not reach. */
#define SEEN_MIN 0x4000
#define SEEN_MAX 0x7fff
#define DISPLACEMENT_MASK 0xffff

static uint64_t seen_number(const struct run *run, const struct object *object)
{
    return run->request.perturb ? SEEN_MAX - object->rank : SEEN_MIN + object->rank;
}

static uint64_t seen_start(const struct run *run, const struct object *object)
{
    const uint64_t odd = (hash_add(0, object->rank) & DISPLACEMENT_MASK) | 1;
    return (seen_number(run, object) << offset_bits(object->space)) +
           (run->request.perturb ? odd * object->alignment : 0);
}

uint64_t address_as_seen(struct run *run, enum space space, uint64_t address)
{
    const struct objects *objects = memory_objects(run, space);
    const struct object *object =
        objects ? objects_get(objects, address_number(space, address)) : NULL;
    if (!object || object->rank == 0 || object->rank > SEEN_MAX - SEEN_MIN)
        return address;
    return seen_start(run, object) + address_offset(space, address);
}

static uint64_t real_address(struct run *run, enum space space, uint64_t seen)
{
    const uint64_t number = address_number(space, seen);
    const struct objects *objects = memory_objects(run, space);
    for (uint64_t i = 0; number >= SEEN_MIN && i < objects->count; i++) {
        const struct object *object = &objects->items[i];
        if (object->rank != 0 && seen_number(run, object) == number)
            return (i << offset_bits(space)) + (seen - seen_start(run, object));
    }
    return seen;
}

static void check_made_pointer(struct run *run, struct site *site, struct lanes result)
{
    lane_set_word(result, real_address(run, site->result.space, lane_unsigned(result, 0)));
}

static void check_loaded_pointer(struct run *run, struct site *site, struct lanes result)
{
    if (result_shadows(run, site)[0] == 0)
        check_made_pointer(run, site, result);
}

static void check_loaded_number(struct run *run, struct site *site, struct lanes result)
{
    shadow *shadows = result_shadows(run, site);
    for (size_t i = 0; i < operand_bytes(&site->result); i++) {
        const shadow s = shadows[i];
        if (s == 0 || shadow_undefined(s))
            continue;
        find(run, DEPENDS_ADDRESS, site, "the bytes of a pointer are read as a number");
        shadows[i] = 0;

        const size_t at = run->loaded.offset + i, start = at - at % sizeof(uint64_t);
        uint64_t word;
        if (shadow_kind(s) != SHADOW_POINTER || start + sizeof word > run->loaded.object->size)
            continue;
        memcpy(&word, run->loaded.object->data + start, sizeof word);
        word = address_as_seen(run, shadow_space(s), word);
        result.data[i] = ((const uint8_t *)&word)[at - start];
    }
}

static bool is_pointer_to_number(LLVMValueRef value)
{
    return LLVMIsAPtrToIntInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt);
}

static bool is_difference(LLVMValueRef value)
{
    return value && LLVMGetInstructionOpcode(value) == LLVMSub &&
           is_pointer_to_number(LLVMGetOperand(value, 0)) &&
           is_pointer_to_number(LLVMGetOperand(value, 1));
}

static uint64_t object_number(LLVMValueRef pointer)
{
    return address_number(LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)),
                          lane_unsigned(shim_value(pointer), 0));
}

static void check_made_number(struct run *run, struct site *site, struct lanes result)
{
    const uint64_t address = lane_unsigned(operand_value(site, 0), 0);
    if (address != 0 && !is_difference(only_user(site->result.value)))
        find(run, DEPENDS_ADDRESS, site, "a pointer is converted to a number");
    const uint64_t seen = address_as_seen(run, site->operands[0].space, address);
    memcpy(result.data, &seen, result.size);
}

static void check_difference(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    LLVMValueRef a = LLVMGetOperand(site->operands[0].value, 0);
    LLVMValueRef b = LLVMGetOperand(site->operands[1].value, 0);
    if (object_number(a) != object_number(b) ||
        LLVMGetPointerAddressSpace(LLVMTypeOf(a)) != LLVMGetPointerAddressSpace(LLVMTypeOf(b)))
        find(run, DEPENDS_ADDRESS, site, "pointers to different objects are subtracted");
}

static void check_order(struct run *run, struct site *site, struct lanes result)
{
    const uint64_t a = object_number(site->operands[0].value);
    const uint64_t b = object_number(site->operands[1].value);
    if (a == b || a == 0 || b == 0)
        return;
    find(run, DEPENDS_ADDRESS, site, "pointers to different objects are compared for order");
    const enum space space = site->operands[0].space;
    const uint64_t seen_a = address_as_seen(run, space, a << offset_bits(space));
    const uint64_t seen_b = address_as_seen(run, space, b << offset_bits(space));
    if ((a < b) != (seen_a < seen_b))
        result.data[0] = !result.data[0];
}

typedef uint64_t translate_fn(struct run *run, enum space space, uint64_t address);

/* Returns whether the constant holds a variable's address. Translates each, given a function. */
static bool visit_addresses(struct run *run, LLVMValueRef constant, translate_fn *translate)
{
    if (LLVMIsAGlobalVariable(constant)) {
        if (translate) {
            const struct lanes address = shim_value(constant);
            const enum space space = LLVMGetPointerAddressSpace(LLVMTypeOf(constant));
            lane_set_word(address, translate(run, space, lane_unsigned(address, 0)));
        }
        return true;
    }
    bool found = false;
    for (int i = 0; LLVMIsAConstantExpr(constant) && i < LLVMGetNumOperands(constant); i++)
        found |= visit_addresses(run, LLVMGetOperand(constant, i), translate);
    return found;
}

static bool visit_folded(struct run *run, const struct site *site, translate_fn *translate)
{
    bool found = false;
    for (uint32_t i = 0; i < site->n_operands; i++)
        if (site->operands[i].fixed && !site->operands[i].is_pointer)
            found |= visit_addresses(run, site->operands[i].value, translate);
    return found;
}

bool address_is_folded(const struct site *site)
{
    return visit_folded(NULL, site, NULL);
}

void address_prepare_folded(struct run *run, const struct site *site)
{
    /* The variable may be the very one that is written to. */
    if (!site->target || !site->target->fixed)
        visit_folded(run, site, address_as_seen);
}

void address_check_folded(struct run *run, struct site *site)
{
    visit_folded(run, site, real_address);
    if (!is_difference(site->result.value))
        find(run, DEPENDS_ADDRESS, site, "the address of a variable is used as a number");
}

/* Oclgrind has printed the real address already, so the moved one follows the line. */
void address_check_printf(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    const uint64_t address = lane_unsigned(operand_value(site, 0), 0);
    const struct object *object = memory_object(run, SPACE_CONSTANT, address);
    if (!object || !memchr(object->data, '\0', object->size))
        return;
    const char *format = (const char *)object->data + address_offset(SPACE_CONSTANT, address);
    for (uint32_t i = 1; i < site->n_operands && (format = strchr(format, '%')); format++) {
        format += 1 + strspn(format + 1, "-+ #.0123456789vhl");
        if (*format == '\0')
            return;
        if (*format == '%')
            continue;
        const struct operand *argument = &site->operands[i++];
        if (!argument->is_pointer || *format == 's')
            continue;
        find(run, DEPENDS_ADDRESS, site, "a pointer is printed");
        if (run->request.perturb)
            printf("%#" PRIx64 "\n",
                   address_as_seen(run, argument->space,
                                   lane_unsigned(shim_value(argument->value), 0)));
    }
}

/* 0 if any index will do. Clang names the fourth lane of a 3-vector itself, for .hi and .odd. */
static uint64_t length_of(LLVMTypeRef type, const struct operand *index)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return LLVMGetArrayLength(type);
    const uint32_t lanes = LLVMGetVectorSize(type);
    return lanes == 3 && index->fixed ? 4 : lanes;
}

/* A pointer outside its array is no fault until it is used, and arithmetic may bring it back. */
static void check_index(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    shadow *shadows = result_shadows(run, site);
    if (shadow_undefined(shadows[0]))
        return;
    if (shadow_kind(shadows[0]) == SHADOW_STRAY && lane_signed(operand_value(site, 1), 0) != 0)
        shadow_fill(shadows, site->result.size, shadow_pointer(site->result.space, 0));

    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(site->operands[0].value));
    for (uint32_t i = 2; i < site->n_operands; i++) {
        const struct operand *operand = &site->operands[i];
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            type = LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(operand->value));
            continue;
        }
        const int64_t index = lane_signed(operand_value(site, i), 0);
        const uint64_t length = length_of(type, operand);
        if (length > 0 && (uint64_t)index >= length) {
            site->stray_index = index;
            site->stray_length = length;
            shadow_fill(shadows, site->result.size,
                        shadow_make(SHADOW_STRAY, site_index(&run->program, site)));
        }
        type = LLVMGetElementType(type);
    }
}

check_fn *address_check_for(const struct site *site)
{
    LLVMValueRef instruction = site->result.value;
    if (site->op == OP_LOAD)
        return site->result.is_pointer ? check_loaded_pointer : check_loaded_number;
    switch (site->opcode) {
    case LLVMGetElementPtr:
        return site->n_operands > 1 ? check_index : NULL;
    case LLVMPtrToInt:
        return check_made_number;
    case LLVMIntToPtr:
        return check_made_pointer;
    case LLVMSub:
        return is_difference(instruction) ? check_difference : NULL;
    case LLVMICmp: {
        const LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        const bool orders = predicate != LLVMIntEQ && predicate != LLVMIntNE;
        return orders && site->operands[0].is_pointer ? check_order : NULL;
    }
    default:
        return NULL;
    }
}
