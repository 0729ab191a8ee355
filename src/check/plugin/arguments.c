#include "check/plugin/arguments.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/buf.h"
#include "base/str.h"
#include "check/plugin/findings.h"

#define BITS_24 (INT64_C(1) << 24)
#define HALF_ANGLE_MAX 65536.0

static bool is_signed(const struct site *site)
{
    return site->type && strchr("casil", site->type);
}

/* Exact for every type: a long double holds any 64-bit integer. */
static long double argument(const struct site *site, uint32_t index, uint32_t lane)
{
    const struct lanes value = operand_value(site, index);
    if (site->type == 'f' || site->type == 'd')
        return lane_real(value, lane);
    return is_signed(site) ? (long double)lane_signed(value, lane) : lane_unsigned(value, lane);
}

/* Reports the call with the arguments that it had in one lane, unless some are uninitialised. */
static void refuse(struct run *run, struct site *site, struct lanes result, uint32_t lane,
                   const char *why)
{
    if (lane_shadow(run, &site->result, lane) || site->said & 1U << PROBLEM_BAD_ARGUMENT)
        return;
    AUTO_BUF list = { 0 };
    const int digits = is_real(site->result.value) ? FLT_DECIMAL_DIG : LDBL_DECIMAL_DIG;
    for (uint32_t i = 0; i < site->n_operands; i++)
        buf_addf(&list, "%s%.*Lg", i ? ", " : "", digits, argument(site, i, lane));
    find(run, PROBLEM_BAD_ARGUMENT, site, "%s(%s)%s: %s", site->builtin, buf_text(&list),
         lane_label(result, lane).text, why);
}

void arguments_check_clamp(struct run *run, struct site *site, struct lanes result)
{
    for (uint32_t i = 0; i < result.count; i++)
        if (argument(site, 1, i) > argument(site, 2, i))
            refuse(run, site, result, i, "the minimum is above the maximum");
}

void arguments_check_24_bits(struct run *run, struct site *site, struct lanes result)
{
    const int64_t low = is_signed(site) ? -BITS_24 / 2 : 0;
    for (uint32_t i = 0; i < result.count; i++) {
        for (uint32_t k = 0; k < 2; k++) {
            const long double factor = argument(site, k, i);
            if (factor < low || factor >= low + BITS_24)
                refuse(run, site, result, i, "a factor does not fit 24 bits");
        }
    }
}

void arguments_check_smoothstep(struct run *run, struct site *site, struct lanes result)
{
    for (uint32_t i = 0; i < result.count; i++)
        if (!(argument(site, 0, i) < argument(site, 1, i)) || isnan(argument(site, 2, i)))
            refuse(run, site, result, i, "the edges must rise, and no argument may be NaN");
}

void arguments_check_mix(struct run *run, struct site *site, struct lanes result)
{
    for (uint32_t i = 0; i < result.count; i++) {
        const long double weight = argument(site, 2, i);
        if (!(weight >= 0 && weight <= 1))
            refuse(run, site, result, i, "the weight is outside 0 to 1");
    }
}

/* Versions of the specification differ on a single infinity, and real kernels start from one. */
void arguments_check_min_max(struct run *run, struct site *site, struct lanes result)
{
    if (site->type != 'f' && site->type != 'd')
        return;
    for (uint32_t i = 0; i < result.count; i++) {
        const long double x = argument(site, 0, i), y = argument(site, 1, i);
        if (isunordered(x, y) || (isinf(x) && isinf(y)))
            refuse(run, site, result, i, "only fmin and fmax are defined for these");
    }
}

void arguments_check_half_angle(struct run *run, struct site *site, struct lanes result)
{
    for (uint32_t i = 0; i < result.count; i++) {
        const long double angle = argument(site, 0, i);
        if (isfinite(angle) && fabsl(angle) > HALF_ANGLE_MAX)
            refuse(run, site, result, i, "the angle is beyond 65536");
    }
}

void arguments_check_powr(struct run *run, struct site *site, struct lanes result)
{
    for (uint32_t i = 0; i < result.count; i++)
        if (argument(site, 0, i) < 0)
            refuse(run, site, result, i, "the base is negative");
}

void arguments_check_fast_normalize(struct run *run, struct site *site, struct lanes result)
{
    long double squares = 0;
    for (uint32_t i = 0; i < result.count; i++)
        squares += argument(site, 0, i) * argument(site, 0, i);
    if (squares > FLT_MAX && !whole_shadow(run, &site->result))
        find(run, PROBLEM_BAD_ARGUMENT, site,
             "fast_normalize: the sum of the squares, %Lg, is above FLT_MAX", squares);
}

void arguments_check_stride(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    if (lane_unsigned(operand_value(site, 3), 0) == 0)
        find(run, PROBLEM_BAD_ARGUMENT, site, "%s: the stride is 0", site->builtin);
}

/* Oclgrind's sampler is a pointer to the constant that holds its bits. */
uint32_t arguments_sampler(const struct site *site)
{
    if (site->n_operands < 3)
        return 0;
    LLVMValueRef bits;
    memcpy(&bits, operand_value(site, 1).data, sizeof(LLVMValueRef));
    return LLVMConstIntGetZExtValue(bits);
}

static void check_inside(struct run *run, struct site *site, uint32_t index, bool normalized,
                         bool with_layer)
{
    const struct image_layout extent = shim_image(site->operands[0].value);
    const struct lanes at = operand_value(site, index);
    const bool real = is_real(site->operands[index].value);
    const uint32_t count = extent.axes + (with_layer && extent.size[extent.axes] > 0);
    for (uint32_t i = 0; i < count; i++) {
        const double x = real ? lane_real(at, i) : (double)lane_signed(at, i);
        if (!(x >= 0 && x < (normalized ? 1 : (double)extent.size[i])))
            find(run, PROBLEM_BAD_ARGUMENT, site,
                 "%s: coordinate %" PRIu32 " is %g, outside the image's %" PRIu64
                 " pixels, with no addressing mode",
                 site->builtin, i, x, extent.size[i]);
    }
}

static const char *sampler_fault(const struct site *site, uint32_t sampler)
{
    const uint32_t addressing = sampler & SAMPLER_ADDRESSING;
    if (!is_real(site->operands[site->n_operands - 1].value) &&
        sampler & (SAMPLER_NORMALIZED | SAMPLER_LINEAR))
        return "integer coordinates need a sampler that neither normalises nor filters";
    if (!is_real(site->result.value) && sampler & SAMPLER_LINEAR)
        return "integers cannot be filtered linearly";
    if ((addressing == SAMPLER_REPEAT || addressing == SAMPLER_MIRRORED_REPEAT) &&
        !(sampler & SAMPLER_NORMALIZED))
        return "a sampler that repeats needs normalised coordinates";
    return NULL;
}

void arguments_check_image_read(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    const uint32_t sampler = arguments_sampler(site);
    const char *fault = sampler_fault(site, sampler);
    if (fault)
        find(run, PROBLEM_BAD_ARGUMENT, site, "%s: %s", site->builtin, fault);
    else if (!(sampler & SAMPLER_ADDRESSING))
        check_inside(run, site, site->n_operands - 1, sampler & SAMPLER_NORMALIZED, false);
}

void arguments_check_image_write(struct run *run, struct site *site, struct lanes result)
{
    (void)result;
    check_inside(run, site, 1, false, true);
}
