/*
 * Expansion keeps a stack of tokens still to be read. A use is replaced on that stack by its body,
 * above a mark; until the mark comes off, the macro is busy, and its name is spent wherever it is
 * met.
 */
#include "lang/macro.h"

#include <search.h>

#include "base/buf.h"

enum { MAX_WORK = 2 << 20, MAX_DEPTH = 256 };

struct macro {
    const char *name;
    struct strings parameters;
    struct pieces body;
    bool takes_arguments, variadic;
    bool defined, busy;
};

struct argument {
    struct pieces written, expanded;
    bool is_expanded;
};

struct use {
    struct macro *macro;
    struct piece name;
    struct pieces body; /* the macro's, with __VA_OPT__ settled */
    struct argument *arguments;
    size_t n_arguments;
};

struct expansion {
    struct macros *macros;
    struct pieces stack;     /* the next token is the last */
    const struct feed *feed; /* NULL: there is no more than the stack */
    struct pieces *out;      /* if there is no feed */
    struct error *error;
};

void pieces_free(struct pieces *list)
{
    free(list->items);
    *list = (struct pieces){ 0 };
}

static void add(struct pieces *list, struct piece piece)
{
    *PUSH(list->items, list->count) = piece;
}

static bool is(const struct pieces *list, size_t i, const char *text)
{
    return i < list->count && str_eq(list->items[i].text, text);
}

static const char *keep(struct macros *m, char *text)
{
    m->work += strlen(text) / sizeof(struct piece);
    strings_take(&m->texts, text);
    return text;
}

struct piece macros_piece(struct macros *m, const struct tokens *t, uint32_t i)
{
    const struct token *token = &t->items[i];
    return (struct piece){ .text = keep(m, token_text(t, i)),
                           .line = token->line,
                           .column = token->column,
                           .kind = token->kind,
                           .blank_before = i > 0 && token[-1].end != token->begin };
}

static int compare_macros(const void *a, const void *b)
{
    return strcmp(((const struct macro *)a)->name, ((const struct macro *)b)->name);
}

static struct macro *find(const struct macros *m, const char *name)
{
    struct macro *const *found = tfind(&(struct macro){ .name = name }, &m->table, compare_macros);
    return found ? *found : NULL;
}

void macros_free(struct macros *m)
{
    for (size_t i = 0; i < m->n_all; i++)
        tdelete(m->all[i], &m->table, compare_macros);
    for (size_t i = 0; i < m->n_all; i++) {
        strings_free(&m->all[i]->parameters);
        pieces_free(&m->all[i]->body);
        free(m->all[i]);
    }
    free(m->all);
    strings_free(&m->texts);
}

/* Returns the first token of the body. */
static uint32_t read_parameters(struct macro *macro, const struct tokens *t, uint32_t open)
{
    macro->takes_arguments = true;
    for (uint32_t i = open + 1; i < t->items[open].partner; i++) {
        macro->variadic |= token_is(t, i, "...");
        if (t->items[i].kind == TOKEN_WORD)
            strings_take(&macro->parameters, token_text(t, i));
        else if (macro->variadic && t->items[i - 1].kind != TOKEN_WORD)
            strings_add(&macro->parameters, "__VA_ARGS__");
    }
    return t->items[open].partner + 1;
}

void macros_define(struct macros *m, const struct tokens *t, uint32_t name, uint32_t end)
{
    /* An earlier definition stays allocated: its arguments may be being read. */
    struct macro *macro = xcalloc(1, sizeof *macro);
    *PUSH(m->all, m->n_all) = macro;
    *macro = (struct macro){ .name = keep(m, token_text(t, name)), .defined = true };
    uint32_t i = name + 1;
    if (i < end && token_is(t, i, "(") && t->items[name].end == t->items[i].begin &&
        t->items[i].partner < end)
        i = read_parameters(macro, t, i);
    for (; i < end; i++)
        add(&macro->body, macros_piece(m, t, i));
    tdelete(macro, &m->table, compare_macros);
    tsearch(macro, &m->table, compare_macros);
}

bool macros_undefine(struct macros *m, const char *name)
{
    struct macro *macro = find(m, name);
    if (macro)
        macro->defined = false;
    return macro;
}

static void drop_marks(struct expansion *e)
{
    while (e->stack.count > 0 && e->stack.items[e->stack.count - 1].ends)
        e->stack.items[--e->stack.count].ends->busy = false;
}

/* Also gives the macro that the token may be expanded by, or NULL. */
static bool read_piece(struct expansion *e, struct piece *ret, struct macro **ret_macro)
{
    drop_marks(e);
    if (e->stack.count > 0)
        *ret = e->stack.items[--e->stack.count];
    else if (!e->feed || !e->feed->next(e->feed->context, ret))
        return false;
    struct macro *macro = ret->kind == TOKEN_WORD ? find(e->macros, ret->text) : NULL;
    ret->spent |= macro && macro->busy;
    *ret_macro = macro && macro->defined && !ret->spent ? macro : NULL;
    return true;
}

static bool at_parenthesis(struct expansion *e)
{
    drop_marks(e);
    if (e->stack.count > 0)
        return is(&e->stack, e->stack.count - 1, "(");
    return e->feed && e->feed->at_parenthesis(e->feed->context);
}

static void use_free(struct use *u)
{
    for (size_t i = 0; i < u->n_arguments; i++) {
        pieces_free(&u->arguments[i].written);
        pieces_free(&u->arguments[i].expanded);
    }
    free(u->arguments);
    pieces_free(&u->body);
}

static int count_arguments(struct expansion *e, struct use *u)
{
    const size_t wanted = u->macro->parameters.count;
    if (u->macro->variadic && u->n_arguments + 1 == wanted)
        PUSH(u->arguments, u->n_arguments);
    if (u->n_arguments == wanted ||
        (wanted == 0 && u->n_arguments == 1 && u->arguments->written.count == 0))
        return 0;
    return FAIL(e->error, EINVAL, "line %u: macro %s takes %zu arguments, not %zu", u->name.line,
                u->name.text, wanted, u->n_arguments);
}

static int read_arguments(struct expansion *e, struct use *u)
{
    struct piece piece;
    struct macro *unused;
    read_piece(e, &piece, &unused);
    struct argument *argument = PUSH(u->arguments, u->n_arguments);
    for (size_t depth = 0; read_piece(e, &piece, &unused); e->macros->work++) {
        const bool in_rest = u->macro->variadic && u->n_arguments == u->macro->parameters.count;
        if (depth == 0 && str_eq(piece.text, ")"))
            return count_arguments(e, u);
        depth += str_eq(piece.text, "(");
        depth -= str_eq(piece.text, ")");
        if (depth == 0 && !in_rest && str_eq(piece.text, ","))
            argument = PUSH(u->arguments, u->n_arguments);
        else
            add(&argument->written, piece);
    }
    return FAIL(e->error, EINVAL, "line %u: the arguments of macro %s never end", u->name.line,
                u->name.text);
}

/* The argument that token `i` of the body stands for, or NULL. */
static struct argument *argument_at(const struct use *u, size_t i)
{
    for (size_t k = 0; k < u->macro->parameters.count; k++)
        if (is(&u->body, i, u->macro->parameters.items[k]))
            return &u->arguments[k];
    return NULL;
}

static struct piece stringify(struct macros *m, const struct pieces *list)
{
    AUTO_BUF text = { 0 };
    buf_addc(&text, '"');
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0 && list->items[i].blank_before)
            buf_addc(&text, ' ');
        for (const char *p = list->items[i].text; *p; p++) {
            if (list->items[i].kind == TOKEN_STRING && (*p == '"' || *p == '\\'))
                buf_addc(&text, '\\');
            buf_addc(&text, *p);
        }
    }
    buf_addc(&text, '"');
    return (struct piece){ .text = keep(m, buf_take(&text)), .kind = TOKEN_STRING };
}

static int paste(struct expansion *e, const struct use *u, struct piece *left, const char *right)
{
    const char *text = keep(e->macros, xasprintf("%s%s", left->text, right));
    AUTO_TOKENS t;
    tokens_lex(text, &t);
    if (t.count != 1)
        return FAIL(e->error, EINVAL, "line %u: in macro %s, ## makes '%s', which is no token",
                    u->name.line, u->name.text, text);
    *left =
        (struct piece){ .text = text, .kind = t.items[0].kind, .blank_before = left->blank_before };
    return 0;
}

/* The tokens that the operand at *i of the body gives. Leaves *i at its last token. */
static int read_operand(struct expansion *e, struct use *u, size_t *i, struct pieces *out)
{
    const struct pieces *body = &u->body;
    struct argument *argument = argument_at(u, *i);
    if (is(body, *i, "#") && argument_at(u, *i + 1)) {
        add(out, stringify(e->macros, &argument_at(u, ++*i)->written));
        return 0;
    }
    if (!argument) {
        add(out, body->items[*i]);
        return 0;
    }
    const bool is_pasted = is(body, *i - 1, "##") || is(body, *i + 1, "##");
    if (!is_pasted && !argument->is_expanded) {
        argument->is_expanded = true;
        const int r =
            macros_expand_list(e->macros, &argument->written, &argument->expanded, e->error);
        if (r < 0)
            return r;
    }
    const struct pieces *from = is_pasted ? &argument->written : &argument->expanded;
    for (size_t k = 0; k < from->count; k++)
        add(out, from->items[k]);
    return 0;
}

/* In `, ## __VA_ARGS__`, nothing is pasted, and the comma goes if there are no such arguments. */
static bool is_optional_comma(const struct use *u, size_t i)
{
    return u->macro->variadic && is(&u->body, i, ",") && is(&u->body, i + 1, "##") &&
           argument_at(u, i + 2) == &u->arguments[u->n_arguments - 1];
}

static int too_large(struct expansion *e, const struct use *u)
{
    return FAIL(e->error, E2BIG, "line %u: macro %s expands to too much", u->name.line,
                u->name.text);
}

static int substitute(struct expansion *e, struct use *u, struct pieces *out)
{
    const struct pieces *body = &u->body;
    bool can_paste = false; /* the operands joined so far are not all empty */
    for (size_t i = 0; i < body->count; i++) {
        const bool pasted = i > 0 && i + 1 < body->count && is(body, i, "##");
        i += pasted;
        const size_t start = i;
        if (is_optional_comma(u, i) && u->arguments[u->n_arguments - 1].written.count == 0) {
            i += 2;
            continue;
        }
        AUTO_PIECES operand = { 0 };
        int r = read_operand(e, u, &i, &operand);
        const bool joins = pasted && can_paste && operand.count > 0;
        if (r == 0 && joins)
            r = paste(e, u, &out->items[out->count - 1], operand.items[0].text);
        if (r == 0 && (e->macros->work += operand.count + 1) > MAX_WORK)
            r = too_large(e, u);
        if (r < 0)
            return r;
        if (operand.count > 0)
            operand.items[0].blank_before = body->items[start - pasted].blank_before;
        for (size_t k = joins; k < operand.count; k++)
            add(out, operand.items[k]);
        can_paste = (operand.count > 0 || (pasted && can_paste)) && !is_optional_comma(u, i);
    }
    return 0;
}

/* __VA_OPT__(TOKENS) gives its tokens only if there are variable arguments. */
static void settle_options(struct use *u)
{
    const struct pieces *body = &u->macro->body;
    size_t depth = 0;
    for (size_t i = 0; i < body->count; i++) {
        if (depth == 0 && u->macro->variadic && is(body, i, "__VA_OPT__") && is(body, i + 1, "(")) {
            depth = 1;
            i++;
        } else if (depth == 0) {
            add(&u->body, body->items[i]);
        } else {
            depth = depth + is(body, i, "(") - is(body, i, ")");
            if (depth > 0 && u->arguments[u->n_arguments - 1].written.count > 0)
                add(&u->body, body->items[i]);
        }
    }
}

static int replace(struct expansion *e, struct macro *macro, const struct piece *name)
{
    AUTO(use_free) struct use u = { .macro = macro, .name = *name };
    AUTO_PIECES result = { 0 };
    int r = macro->takes_arguments ? read_arguments(e, &u) : 0;
    if (r < 0)
        return r;
    settle_options(&u);
    r = substitute(e, &u, &result);
    if (r < 0)
        return r;
    macro->busy = true;
    add(&e->stack, (struct piece){ .ends = macro });
    for (size_t i = result.count; i-- > 0;) {
        struct piece piece = result.items[i];
        piece.line = name->line;
        piece.column = name->column;
        piece.blank_before = i == 0 ? name->blank_before : piece.blank_before;
        add(&e->stack, piece);
    }
    return 0;
}

/* These two would change their values when the source is laid out anew, or reduced. */
static void expand_builtin(struct macros *m, struct piece *piece)
{
    const bool is_line = str_eq(piece->text, "__LINE__");
    if (!is_line && !str_eq(piece->text, "__COUNTER__"))
        return;
    piece->text = keep(m, xasprintf("%u", is_line ? piece->line + m->line_shift : m->counter++));
    piece->kind = TOKEN_NUMBER;
}

static int expand(struct expansion *e)
{
    struct piece piece;
    struct macro *macro;
    int r = 0;
    while (r == 0 && read_piece(e, &piece, &macro)) {
        if (macro && (!macro->takes_arguments || at_parenthesis(e))) {
            r = replace(e, macro, &piece);
            continue;
        }
        expand_builtin(e->macros, &piece);
        if (e->feed)
            e->feed->emit(e->feed->context, &piece);
        else
            add(e->out, piece);
    }
    pieces_free(&e->stack);
    return r;
}

int macros_expand(struct macros *m, const struct feed *feed, struct error *error)
{
    return expand(&(struct expansion){ .macros = m, .feed = feed, .error = error });
}

int macros_expand_list(struct macros *m, const struct pieces *list, struct pieces *out,
                       struct error *error)
{
    if (list->count == 0)
        return 0;
    if (m->depth == MAX_DEPTH || m->work > MAX_WORK)
        return FAIL(error, E2BIG, "line %u: macros are nested too deeply", list->items->line);
    struct expansion e = { .macros = m, .out = out, .error = error };
    for (size_t i = list->count; i-- > 0;)
        add(&e.stack, list->items[i]);
    m->depth++;
    const int r = expand(&e);
    m->depth--;
    return r;
}
