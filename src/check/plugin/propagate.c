/*
 * Exact to the lane, so that the lanes of a vector that are set stay usable, and to the byte where
 * code takes a word apart with masks and shifts.
 */
#include "check/plugin/propagate.h"

#include "base/mem.h"

static bool any_undefined(const struct run *run, const struct site *site)
{
    for (uint32_t i = 0; i < site->n_operands; i++)
        if (whole_shadow(run, &site->operands[i]))
            return true;
    return false;
}

static shadow *result_lane(const struct run *run, const struct site *site, uint32_t lane)
{
    return result_shadows(run, site) + (size_t)lane * site->result.size;
}

static void copy_lane(const struct run *run, const struct site *site, uint32_t lane,
                      const struct operand *from, uint64_t from_lane)
{
    memcpy(result_lane(run, site, lane), operand_shadows(run, from) + from_lane * from->size,
           from->size * sizeof(shadow));
}

static void copy_whole(const struct run *run, const struct site *site, const struct operand *from)
{
    memmove(result_shadows(run, site), operand_shadows(run, from),
            operand_bytes(&site->result) * sizeof(shadow));
}

/* Leaves the lane as it is if `s` is defined. */
static void spoil_lane(const struct run *run, const struct site *site, uint32_t lane, shadow s)
{
    if (s)
        shadow_fill(result_lane(run, site, lane), site->result.size, s);
}

static void spoil_lanewise(const struct run *run, const struct site *site)
{
    for (uint32_t lane = 0; lane < site->result.count; lane++) {
        for (uint32_t i = 0; i < site->n_operands; i++) {
            const struct operand *operand = &site->operands[i];
            const bool alike = site->op != OP_REDUCE && operand->count == site->result.count;
            spoil_lane(run, site, lane,
                       alike ? lane_shadow(run, operand, lane) : whole_shadow(run, operand));
        }
    }
}

static void spoil_cross(const struct run *run, const struct site *site)
{
    for (uint32_t lane = 0; lane < 3; lane++)
        for (uint32_t i = 0; i < 2; i++)
            for (uint32_t step = 1; step < 3; step++)
                spoil_lane(run, site, lane,
                           lane_shadow(run, &site->operands[i], (lane + step) % 3));
}

/* A byte of zeros settles an `and`, and one of ones an `or`. */
static void spoil_bitwise(const struct run *run, const struct site *site)
{
    const shadow *a = operand_shadows(run, &site->operands[0]);
    const shadow *b = operand_shadows(run, &site->operands[1]);
    const uint8_t *x = operand_value(site, 0).data, *y = operand_value(site, 1).data;
    const int settles = site->opcode == LLVMAnd ? 0 : site->opcode == LLVMOr ? UINT8_MAX : -1;
    shadow *to = result_shadows(run, site);
    for (size_t i = 0; i < operand_bytes(&site->result); i++) {
        const bool settled = (!shadow_undefined(a[i]) && x[i] == settles) ||
                             (!shadow_undefined(b[i]) && y[i] == settles);
        to[i] = settled ? 0 : shadow_merge(a[i], &b[i], 1);
    }
}

static void spoil_shift(const struct run *run, const struct site *site)
{
    const int64_t size = site->result.size;
    const struct lanes counts = operand_value(site, 1);
    for (uint32_t lane = 0; lane < site->result.count; lane++) {
        const shadow *from = operand_shadows(run, &site->operands[0]) + lane * size;
        const int64_t count = (int64_t)(lane_unsigned(counts, lane) % (8 * size));
        const int64_t moved = site->opcode == LLVMShl ? -count : count;
        shadow *to = result_lane(run, site, lane);
        for (int64_t bit = MAX(0, -moved); bit < 8 * size - MAX(0, moved); bit++)
            to[bit / 8] = shadow_merge(to[bit / 8], &from[(bit + moved) / 8], 1);
        spoil_lane(run, site, lane, lane_shadow(run, &site->operands[1], lane));
    }
}

static void spoil_resize(const struct run *run, const struct site *site)
{
    const struct operand *from = &site->operands[0];
    const shadow *bytes = operand_shadows(run, from);
    for (uint32_t lane = 0; lane < site->result.count; lane++)
        for (size_t i = 0; i < MIN(from->size, site->result.size); i++)
            result_lane(run, site, lane)[i] = shadow_merge(0, &bytes[lane * from->size + i], 1);
}

static void spoil_bitselect(const struct run *run, const struct site *site)
{
    const uint8_t *mask = operand_value(site, 2).data;
    shadow *to = result_shadows(run, site);
    for (size_t i = 0; i < operand_bytes(&site->result); i++) {
        to[i] = shadow_merge(0, operand_shadows(run, &site->operands[2]) + i, 1);
        if (mask[i] != UINT8_MAX)
            to[i] = shadow_merge(to[i], operand_shadows(run, &site->operands[0]) + i, 1);
        if (mask[i] != 0)
            to[i] = shadow_merge(to[i], operand_shadows(run, &site->operands[1]) + i, 1);
    }
}

/* The instruction is (condition, yes, no); the builtin is (no, yes, condition). */
static void follow_select(const struct run *run, const struct site *site)
{
    const bool is_builtin = site->op == OP_SELECT_BUILTIN;
    const struct operand *condition = &site->operands[is_builtin ? 2 : 0];
    const struct operand *yes = &site->operands[1], *no = &site->operands[is_builtin ? 0 : 2];
    const struct lanes value = shim_value(condition->value);
    for (uint32_t lane = 0; lane < site->result.count; lane++) {
        const int64_t c = lane_signed(value, lane);
        copy_lane(run, site, lane, (is_builtin && value.count > 1 ? c < 0 : c != 0) ? yes : no,
                  lane);
        spoil_lane(run, site, lane, lane_shadow(run, condition, lane));
    }
}

static void spoil_shuffle_builtin(const struct run *run, const struct site *site)
{
    const uint32_t inputs = site->n_operands - 1, width = site->operands[0].count;
    const struct lanes mask = operand_value(site, inputs);
    for (uint32_t lane = 0; lane < site->result.count; lane++) {
        const uint64_t pick = lane_unsigned(mask, lane) % ((uint64_t)inputs * width);
        copy_lane(run, site, lane, &site->operands[pick / width], pick % width);
        spoil_lane(run, site, lane, lane_shadow(run, &site->operands[inputs], lane));
    }
}

static void follow_shuffle(const struct run *run, const struct site *site)
{
    const uint32_t width = site->operands[0].count;
    for (uint32_t lane = 0; lane < site->result.count; lane++) {
        const int pick = LLVMGetMaskValue(site->result.value, lane);
        if (pick < 0)
            spoil_lane(run, site, lane, shadow_make(SHADOW_UNSET, 0));
        else
            copy_lane(run, site, lane, &site->operands[pick / width], pick % width);
    }
}

/* The index is the last operand. Clang itself asks for the fourth lane of a 3-vector. */
static void follow_element(const struct run *run, const struct site *site)
{
    const struct operand *vector = &site->operands[0], *index = &vector[site->n_operands - 1];
    const uint64_t lane = lane_unsigned(shim_value(index->value), 0);
    if (lane >= vector->count) {
        for (uint32_t i = 0; i < site->result.count; i++)
            spoil_lane(run, site, i, shadow_make(SHADOW_READ, site_index(&run->program, site)));
    } else if (site->op == OP_EXTRACT) {
        copy_lane(run, site, 0, vector, lane);
    } else {
        copy_whole(run, site, vector);
        copy_lane(run, site, lane, &site->operands[1], 0);
    }
    for (uint32_t i = 0; i < site->result.count; i++)
        spoil_lane(run, site, i, whole_shadow(run, index));
}

static void follow_phi(const struct run *run, const struct site *site)
{
    LLVMBasicBlockRef from = LLVMGetInstructionParent(run->item->came_by->result.value);
    for (uint32_t i = 0; i < site->n_operands; i++)
        if (LLVMGetIncomingBlock(site->result.value, i) == from)
            copy_whole(run, site, &site->operands[i]);
}

static void spoil(const struct run *run, const struct site *site)
{
    switch (site->op) {
    case OP_CROSS:
        spoil_cross(run, site);
        break;
    case OP_BITWISE:
        spoil_bitwise(run, site);
        break;
    case OP_SHIFT:
        spoil_shift(run, site);
        break;
    case OP_RESIZE:
        spoil_resize(run, site);
        break;
    case OP_BITSELECT:
        spoil_bitselect(run, site);
        break;
    case OP_SHUFFLE_BUILTIN:
        spoil_shuffle_builtin(run, site);
        break;
    default:
        spoil_lanewise(run, site);
    }
}

void propagate(struct run *run, struct site *site)
{
    switch (site->op) {
    case OP_BITCAST:
    case OP_INDEX:
        copy_whole(run, site, &site->operands[0]);
        for (uint32_t i = 1; i < site->n_operands; i++)
            spoil_lane(run, site, 0, whole_shadow(run, &site->operands[i]));
        break;
    case OP_SELECT:
    case OP_SELECT_BUILTIN:
        follow_select(run, site);
        break;
    case OP_SHUFFLE:
        follow_shuffle(run, site);
        break;
    case OP_EXTRACT:
    case OP_INSERT:
        follow_element(run, site);
        break;
    case OP_PHI:
        follow_phi(run, site);
        break;
    default:
        shadow_fill(result_shadows(run, site), operand_bytes(&site->result),
                    site->result.is_pointer ? shadow_pointer(site->result.space, 0) : 0);
        if (any_undefined(run, site))
            spoil(run, site);
    }
}
