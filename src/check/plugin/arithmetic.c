/* A lane that comes from something uninitialised is passed over: it counts only if it is used. */
#include "check/plugin/arithmetic.h"

#include <inttypes.h>
#include <math.h>

#include "base/str.h"
#include "check/plugin/findings.h"

static const char *integer_name(uint32_t size)
{
    return size == 1 ? "char" : size == 2 ? "short" : size == 4 ? "int" : "long";
}

static int64_t signed_min(uint32_t size)
{
    return INT64_MIN >> (64 - 8 * size);
}

static bool overflows(LLVMOpcode opcode, int64_t a, int64_t b, uint32_t size)
{
    int64_t exact;
    const bool wide = opcode == LLVMAdd   ? __builtin_add_overflow(a, b, &exact)
                      : opcode == LLVMSub ? __builtin_sub_overflow(a, b, &exact)
                                          : __builtin_mul_overflow(a, b, &exact);
    return wide || exact < signed_min(size) || exact > ~signed_min(size);
}

static void check_overflow(struct run *run, struct site *site, struct lanes result)
{
    const struct lanes x = operand_value(site, 0), y = operand_value(site, 1);
    const char *sign = site->opcode == LLVMAdd ? "+" : site->opcode == LLVMSub ? "-" : "*";
    for (uint32_t i = 0; i < result.count; i++) {
        const int64_t a = lane_signed(x, i), b = lane_signed(y, i);
        if (overflows(site->opcode, a, b, result.size) && !lane_shadow(run, &site->result, i))
            find(run, PROBLEM_SIGNED_OVERFLOW, site, "%" PRId64 " %s %" PRId64 " overflows %s%s", a,
                 sign, b, integer_name(result.size), lane_label(result, i).text);
    }
}

static void check_division(struct run *run, struct site *site, struct lanes result)
{
    const struct lanes x = operand_value(site, 0), y = operand_value(site, 1);
    const bool is_signed = site->opcode == LLVMSDiv || site->opcode == LLVMSRem;
    const char *sign = site->opcode == LLVMSDiv || site->opcode == LLVMUDiv ? "/" : "%";
    for (uint32_t i = 0; i < result.count; i++) {
        const int64_t a = lane_signed(x, i), b = lane_signed(y, i);
        const shadow divisor = lane_shadow(run, &site->operands[1], i);
        if (divisor) {
            if (result.count == 1)
                find_use(run, site, divisor, "is a divisor");
        } else if (b == 0 && is_signed) {
            find(run, PROBLEM_DIVISION_BY_ZERO, site, "%" PRId64 " %s 0 divides by zero%s", a, sign,
                 lane_label(result, i).text);
        } else if (b == 0) {
            find(run, PROBLEM_DIVISION_BY_ZERO, site, "%" PRIu64 " %s 0 divides by zero%s",
                 lane_unsigned(x, i), sign, lane_label(result, i).text);
        } else if (is_signed && b == -1 && a == signed_min(result.size)) {
            find(run, PROBLEM_DIVISION_OVERFLOW, site, "%" PRId64 " %s -1 overflows %s%s", a, sign,
                 integer_name(result.size), lane_label(result, i).text);
        }
    }
}

static double round_as(const char *builtin, double x)
{
    if (builtin && str_ends(builtin, "_rte"))
        return rint(x);
    if (builtin && str_ends(builtin, "_rtp"))
        return ceil(x);
    return builtin && str_ends(builtin, "_rtn") ? floor(x) : trunc(x);
}

void arithmetic_check_conversion(struct run *run, struct site *site, struct lanes result)
{
    const bool is_signed =
        site->builtin ? !str_starts(site->builtin, "convert_u") : site->opcode == LLVMFPToSI;
    const double limit = ldexp(1, 8 * (int)result.size - is_signed);
    const struct lanes from = operand_value(site, 0);
    for (uint32_t i = 0; i < result.count; i++) {
        const double x = lane_real(from, i), whole = round_as(site->builtin, x);
        const bool fits = whole >= (is_signed ? -limit : 0) && whole < limit;
        if (!fits && !lane_shadow(run, &site->result, i))
            find(run, PROBLEM_FLOAT_TO_INT, site, "%.10g does not fit %s%s%s", x,
                 is_signed ? "" : "u", integer_name(result.size), lane_label(result, i).text);
    }
}

void arithmetic_check_lane(struct run *run, struct site *site)
{
    const struct operand *index = &site->operands[site->n_operands - 1];
    if (index->fixed || whole_shadow(run, index))
        return;
    const int64_t lane = lane_signed(shim_value(index->value), 0);
    if (lane < 0 || lane >= site->operands[0].count)
        find(run, PROBLEM_OUT_OF_BOUNDS, site, "uses lane %" PRId64 " of a vector of %" PRIu32,
             lane, site->operands[0].count);
}

check_fn *arithmetic_check_for(const struct site *site, const struct request *request)
{
    switch (site->opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
        if (site->result.count > 1)
            return request_is_signed(request, site->place) ? check_overflow : NULL;
        return shim_no_signed_wrap(site->result.value) ? check_overflow : NULL;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        return check_division;
    case LLVMFPToSI:
    case LLVMFPToUI:
        return is_real(site->operands[0].value) ? arithmetic_check_conversion : NULL;
    default:
        return NULL;
    }
}
