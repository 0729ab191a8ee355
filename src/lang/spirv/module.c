#include "lang/spirv/module.h"

#define TERMINATORS "Branch BranchConditional Switch Return ReturnValue Unreachable"

static bool starts_instruction(const struct module *m, uint32_t at)
{
    return at < m->tokens->count &&
           (m->tokens->items[at].directive || spirv_is_opcode(m->words[at]) ||
            (m->tokens->items[at].kind == TOKEN_ID && str_eq(m->words[at + 1], "=")));
}

static bool has_result_type(const struct instruction *i)
{
    return i->id && !str_starts(i->op, "Type") &&
           !instruction_is(i, "Label ExtInstImport String DecorationGroup Same");
}

/* instruction = [ID "="] OPCODE [TYPE] OPERAND... */
static void split(struct module *m)
{
    const struct tokens *t = m->tokens;
    for (uint32_t at = 0; at < t->count;) {
        if (t->items[at].directive) {
            at++;
            continue;
        }
        struct instruction *i = PUSH(m->items, m->count);
        *i = (struct instruction){ .first = at, .op = "" };
        if (starts_instruction(m, at) && t->items[at].kind == TOKEN_ID) {
            i->id = m->words[at];
            at += 2;
        }
        if (at < t->count && spirv_is_opcode(m->words[at]))
            i->op = m->words[at++] + strlen("Op");
        at += has_result_type(i) && t->items[at].kind == TOKEN_ID && !starts_instruction(m, at);
        i->words = m->words + at;
        i->named = m->named + at;
        for (; at < t->count && !starts_instruction(m, at); at++)
            i->count++;
        i->last = at - 1;
    }
}

static void nest(struct module *m)
{
    struct instruction *function = NULL, *block = NULL;
    for (struct instruction *i = m->items; i < m->items + m->count; i++) {
        function = instruction_is(i, "Function") ? i : function;
        block = instruction_is(i, "Function FunctionEnd") ? NULL
                : function && instruction_is(i, "Label")  ? i
                                                          : block;
        i->function = function;
        i->block = block;
        i->end = i;
        if (function)
            function->end = i;
        if (block)
            block->end = i;
        function = instruction_is(i, "FunctionEnd") ? NULL : function;
        block = instruction_is(i, TERMINATORS) ? NULL : block;
    }
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const struct instruction *const *)a)->id,
                  (*(const struct instruction *const *)b)->id);
}

const struct instruction *module_find(const struct module *m, const char *id)
{
    const struct instruction wanted = { .id = id }, *key = &wanted;
    const struct instruction *const *found =
        bsearch(&key, m->by_id, m->n_ids, sizeof(struct instruction *), by_id);
    return found ? *found : NULL;
}

static void resolve(struct module *m, struct tokens *t)
{
    m->by_id = xcalloc(m->count + 1, sizeof(struct instruction *));
    FOR_INSTRUCTIONS (i, m)
        if (i->id)
            m->by_id[m->n_ids++] = i;
    qsort(m->by_id, m->n_ids, sizeof(struct instruction *), by_id);
    for (uint32_t at = 0; at < t->count; at++) {
        m->named[at] = t->items[at].kind == TOKEN_ID ? module_find(m, m->words[at]) : NULL;
        t->items[at].partner = m->named[at] ? m->named[at]->first : NO_TOKEN;
    }
}

/* The first round counts, and the second fills. */
static void list_uses(struct module *m, bool fills)
{
    for (struct instruction *i = m->items; i < m->items + m->count; i++) {
        const uint32_t operands = instruction_token(i, 0);
        for (uint32_t at = i->first + (i->id != NULL); at <= i->last; at++) {
            if (!m->named[at])
                continue;
            struct instruction *used = &m->items[m->named[at] - m->items];
            const struct use use = { i, at < operands ? AS_TYPE : at - operands };
            i->type = at < operands ? used : i->type;
            if (fills)
                used->uses[used->n_uses] = use;
            used->n_uses++;
            used->n_users += fills && !use_is_note(&use);
        }
    }
}

void module_read(struct tokens *tokens, struct module *ret)
{
    *ret = (struct module){ .tokens = tokens,
                            .text = xcalloc(strlen(tokens->text) + tokens->count + 2, 1),
                            .words = xcalloc(tokens->count + 2, sizeof(char *)),
                            .named = xcalloc(tokens->count + 2, sizeof(struct instruction *)),
                            .uses = xcalloc(tokens->count + 1, sizeof *ret->uses) };
    char *room = ret->text;
    for (uint32_t at = 0; at <= tokens->count; at++) {
        const struct token *token = &tokens->items[at];
        ret->words[at] = memcpy(room, tokens->text + token->begin, token->end - token->begin);
        room += token->end - token->begin + 1;
    }
    split(ret);
    nest(ret);
    resolve(ret, tokens);
    list_uses(ret, false);
    struct use *next = ret->uses;
    for (size_t i = 0; i < ret->count; i++) {
        ret->items[i].uses = next;
        next += ret->items[i].n_uses;
        ret->items[i].n_uses = 0;
    }
    list_uses(ret, true);
}

void module_clear(struct module *m)
{
    free(m->items);
    free(m->text);
    free(m->words);
    free(m->named);
    free(m->by_id);
    free(m->uses);
    *m = (struct module){ 0 };
}

void assembly_read(const char *text, struct assembly *ret)
{
    spirv_lex(text, &ret->tokens);
    module_read(&ret->tokens, &ret->module);
}

void assembly_clear(struct assembly *a)
{
    module_clear(&a->module);
    tokens_free(&a->tokens);
}

const struct instruction *module_find_op(const struct module *m, const char *op, const char *word)
{
    FOR_INSTRUCTIONS (i, m)
        if (str_eq(i->op, op) && (!word || str_eq(instruction_word(i, 0), word)))
            return i;
    return NULL;
}

uint32_t module_line(const struct module *m, const struct instruction *i)
{
    return m->tokens->items[i->first].line;
}

void module_write(const struct module *m, const struct instruction *i, struct buf *out)
{
    for (uint32_t at = i->first; at <= i->last; at++) {
        buf_adds(out, m->words[at]);
        buf_addc(out, at < i->last ? ' ' : '\n');
    }
}

/* Float16Buffer allows only pointers to them, but the validator takes it for Float16. */
const struct instruction *module_find_undeclared_half(const struct module *m)
{
    if (module_find_op(m, "Capability", "Float16"))
        return NULL;
    FOR_INSTRUCTIONS (i, m) {
        struct value_type type;
        if (i->type && type_number(i->type, &type) && type.scalar == SCALAR_HALF)
            return i;
    }
    return NULL;
}
