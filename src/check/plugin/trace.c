/*
 * Clang gives one place to an expression, to its implicit conversions, and to some of the
 * expressions that begin with it. The token at that place tells which instruction is its own.
 */
#include "check/plugin/trace.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/str.h"

#define VALUE_MAX (16 * sizeof(double))

struct sample {
    uint8_t bytes[VALUE_MAX];
    uint32_t size; /* 0: none yet */
    bool varies, from_traced_item;
};

enum token { TOKEN_NAME, TOKEN_CAST, TOKEN_STAR, TOKEN_ARITHMETIC, TOKEN_TRUTH, TOKEN_OTHER };

static enum token token_kind(const char *text)
{
    if (isalpha((unsigned char)*text) || *text == '_')
        return TOKEN_NAME;
    if (*text == '(')
        return TOKEN_CAST;
    if (*text == '*')
        return TOKEN_STAR;
    if (str_starts(text, "&&") || str_starts(text, "||"))
        return TOKEN_TRUTH;
    if (str_starts(text, "<<") || str_starts(text, ">>") || (*text && strchr("+-/%&|^~", *text)))
        return TOKEN_ARITHMETIC;
    return *text && strchr("<>=!", *text) ? TOKEN_TRUTH : TOKEN_OTHER;
}

static bool is_truth(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

static bool is_arithmetic(const struct site *site)
{
    if (site->builtin)
        return str_starts(site->builtin, "llvm.fmuladd");
    return (LLVMIsABinaryOperator(site->result.value) || site->opcode == LLVMFNeg) &&
           !is_truth(site->result.value);
}

/* Whether `site` takes the place from `best`, which comes before it and may be NULL. */
static bool is_better(enum token token, const struct site *site, const struct site *best)
{
    LLVMValueRef value = site->result.value;
    switch (token) {
    case TOKEN_NAME:
        return !best && (site->opcode == LLVMLoad || site->opcode == LLVMCall);
    case TOKEN_CAST:
        return site->op == OP_INSERT || site->op == OP_SHUFFLE ||
               (!best && (LLVMIsACastInst(value) || LLVMIsACmpInst(value)));
    case TOKEN_STAR:
        return !best && (site->opcode == LLVMLoad || is_arithmetic(site));
    case TOKEN_ARITHMETIC:
        return is_arithmetic(site);
    case TOKEN_TRUTH:
        /* The comparison, or what turns it into an int or a vector of them. */
        if (best && !is_truth(best->result.value))
            return false;
        return is_truth(value) ? !best || site->opcode == LLVMXor
                               : LLVMIsACastInst(value) && is_truth(site->operands[0].value);
    default:
        return false;
    }
}

static void choose_sample(enum token token, struct site **sites, size_t count)
{
    struct site *best = NULL;
    for (size_t i = 0; i < count; i++) {
        struct site *site = sites[i];
        if (site->opcode == LLVMStore && token != TOKEN_NAME && token != TOKEN_CAST)
            return;
        const bool is_number =
            lane_kind(site->result.value) == LLVMIntegerTypeKind || is_real(site->result.value);
        if (is_number && operand_bytes(&site->result) <= VALUE_MAX && is_better(token, site, best))
            best = site;
    }
    if (best)
        best->sample = xcalloc(1, sizeof *best->sample);
}

static int compare_sites(const void *a, const void *b)
{
    const struct site *x = *(struct site *const *)a, *y = *(struct site *const *)b;
    const int order = place_compare(&x->place, &y->place);
    return order ? order : (x > y) - (x < y);
}

/* The sites that have a place, sorted by it, with NULL after the last. */
static struct site **sites_by_place(const struct program *program)
{
    struct site **sites = xcalloc(program->n_sites + 1, sizeof(struct site *));
    size_t count = 0;
    for (size_t i = 0; i < program->n_sites; i++)
        if (program->sites[i].located)
            sites[count++] = &program->sites[i];
    qsort(sites, count, sizeof(struct site *), compare_sites);
    return sites;
}

static size_t count_at_place(struct site *const *sites)
{
    size_t count = 1;
    while (sites[count] && place_compare(&sites[count]->place, &sites[0]->place) == 0)
        count++;
    return count;
}

void trace_begin(struct run *run)
{
    AUTO_FREE struct site **sites = sites_by_place(&run->program);
    const char *line = run->source, *end = strchrnul(line, '\n');
    uint32_t number = 1;
    for (struct site **at = sites; *at; at += count_at_place(at)) {
        const struct place place = (*at)->place;
        for (; number < place.line && *end; number++) {
            line = end + 1;
            end = strchrnul(line, '\n');
        }
        if (number == place.line && place.column > 0 && place.column <= end - line)
            choose_sample(token_kind(line + place.column - 1), at, count_at_place(at));
    }
}

void trace_value(const struct run *run, const struct site *site, struct lanes value)
{
    uint8_t bytes[VALUE_MAX] = { 0 };
    uint32_t size = value.size * (value.count == 3 ? 4 : value.count);
    const shadow *shadows = result_shadows(run, site);
    bool any_defined = false;
    for (size_t i = 0; i < operand_bytes(&site->result); i++) {
        any_defined |= !shadow_undefined(shadows[i]);
        bytes[i] = shadow_undefined(shadows[i]) ? 0 : value.data[i];
    }
    if (!any_defined)
        return;
    if (value.size == 1 && value.count == 1 && is_truth(site->result.value)) {
        const int32_t truth = bytes[0] & 1;
        memcpy(bytes, &truth, size = sizeof truth);
    }

    struct sample *sample = site->sample;
    const bool traced = run->item->index == run->request.traced_item;
    sample->varies |= sample->size > 0 && memcmp(sample->bytes, bytes, size) != 0;
    if (sample->size == 0 || (traced && !sample->from_traced_item)) {
        memcpy(sample->bytes, bytes, size);
        sample->size = size;
        sample->from_traced_item = traced;
    }
}

static void write_place(FILE *file, struct site *const *sites, size_t count)
{
    const struct place place = sites[0]->place;
    bool ran = false;
    const struct sample *sample = NULL;
    for (size_t i = 0; i < count; i++) {
        ran |= sites[i]->ran;
        sample = sites[i]->sample ? sites[i]->sample : sample;
    }
    if (ran)
        fprintf(file, "ran %" PRIu32 " %" PRIu32 "\n", place.line, place.column);
    if (!sample || sample->size == 0)
        return;
    fprintf(file, "value %" PRIu32 " %" PRIu32 " %d ", place.line, place.column, !sample->varies);
    for (size_t i = 0; i < sample->size; i++)
        fprintf(file, "%02x", sample->bytes[i]);
    fputc('\n', file);
}

void trace_write(const struct run *run)
{
    AUTO_FREE struct site **sites = sites_by_place(&run->program);
    for (struct site **at = sites; *at; at += count_at_place(at))
        write_place(run->findings, at, count_at_place(at));
}
