/* Functions and their statements. */
#include "lang/spirv/parse.h"

#include "lang/spirv/builder.h"
#include "lang/spirv/tools.h"

/* Of expressions, and of statements. */
#define DEPTH_MAX 48
#define NODES_FOR_A_TOKEN 3

static void release(struct tree *tree)
{
    struct builder *b = (struct builder *)tree;
    module_clear(&b->module);
    strings_free(&b->names);
    free(b->text);
    free(b->made);
    free(b->last_child);
    free(b->refers_to);
    free(b);
}

static void choose_operands(struct builder *b)
{
    FOR_INSTRUCTIONS (i, &b->module) {
        if (!i->block || !i->type || instruction_is(i, "Variable Phi"))
            continue;
        struct made *m = MADE(b, i);
        for (uint32_t k = 0; k < i->count; k++)
            if (i->named[k] && MADE(b, i->named[k])->is_operand)
                m->depth = MAX(m->depth, MADE(b, i->named[k])->depth + 1);
        const struct instruction *user = i->n_users == 1 ? i->uses[i->n_uses - 1].by : NULL;
        m->is_operand = user && user > i && m->depth < DEPTH_MAX && !instruction_is(user, "Phi") &&
                        !instruction_is_debug(user);
    }
}

static struct node *declare(struct builder *b, struct node *parent, enum node_kind kind,
                            const struct instruction *i, const struct type *type)
{
    struct node *n = builder_open(b, parent, kind, i, type);
    n->name = builder_keep(b, instruction_name(i));
    MADE(b, i)->declaration = n;
    return n;
}

static void add_statement(struct builder *b, struct node *block, const struct instruction *i)
{
    if (instruction_is(i, "Variable")) {
        declare(b, block, NODE_VARIABLE, i, builder_variable_type(b, i));
        return;
    }
    if (MADE(b, i)->is_operand || instruction_is_debug(i) || builder_passes_over(i) ||
        instruction_is(i, "Label Branch SelectionMerge LoopMerge Unreachable Nop"))
        return;
    const bool returns = instruction_is(i, "Return ReturnValue");
    struct node *n = i->n_users > 0
                         ? declare(b, block, NODE_VARIABLE, i, builder_type(b, i->type, false))
                         : builder_open(b, block, returns ? NODE_RETURN : NODE_STATEMENT, i, NULL);
    if (!returns)
        builder_add_work(b, n, i, false);
    else if (instruction_operand(i, 0))
        builder_add_value(b, n, i->named[0], i, false);
    n->init = n->kind == NODE_VARIABLE ? n->child : NULL;
    builder_close(b, n);
}

/* Instructions, up to `end`, which is not one of them. */
struct stretch {
    const struct instruction *first, *end;
    const struct instruction *loop, *loop_end; /* the innermost around them; or NULL */
    uint32_t depth;
};

/* After the last branch back to a label; NULL if there is none. */
static const struct instruction *end_of_loop(const struct instruction *label)
{
    const struct instruction *end = NULL;
    FOR_USES_OF (u, label)
        if (u->by > label && u->by->block && u->by == u->by->block->end)
            end = u->by + 1;
    return end;
}

/* A branch out of its loop holds nothing, as `if (c) break;` does. */
static const struct instruction *end_of_choice(const struct instruction *branch,
                                               const struct stretch *s)
{
    const struct instruction *end = branch + 1;
    for (uint32_t k = 1; k < branch->count; k++)
        if (branch->named[k] && branch->named[k] > end)
            end = branch->named[k];
    return s->depth == DEPTH_MAX || (s->loop && end >= s->loop_end) ? branch + 1 : MIN(end, s->end);
}

static void add_block(struct builder *b, struct node *parent, struct stretch s);

/* Returns the next instruction. */
static const struct instruction *add_next(struct builder *b, struct node *block,
                                          const struct instruction *i, struct stretch s)
{
    const struct instruction *loop_end =
        instruction_is(i, "Label") && i != s.loop && s.depth < DEPTH_MAX ? end_of_loop(i) : NULL;
    struct node *n;
    if (loop_end) {
        n = builder_open(b, block, NODE_WHILE, i, NULL);
        s = (struct stretch){ i, MIN(loop_end, s.end), i, loop_end, s.depth + 1 };
    } else if (instruction_is(i, "BranchConditional Switch")) {
        n = builder_open(b, block, instruction_is(i, "Switch") ? NODE_SWITCH : NODE_IF, i, NULL);
        builder_add_value(b, n, i->named[0], i, false);
        n->condition = n->child;
        s = (struct stretch){ i + 1, end_of_choice(i, &s), s.loop, s.loop_end, s.depth + 1 };
    } else {
        add_statement(b, block, i);
        return i + 1;
    }
    n->last = s.end[-1].last;
    add_block(b, n, s);
    builder_close(b, n);
    return s.end;
}

static void add_block(struct builder *b, struct node *parent, struct stretch s)
{
    struct node *block = builder_open(b, parent, NODE_BLOCK, NULL, NULL);
    block->first = parent->first;
    block->last = parent->last;
    parent->body = block;
    for (const struct instruction *i = s.first; i < s.end;)
        i = add_next(b, block, i, s);
    builder_close(b, block);
}

static void describe_kernel(struct builder *b, const struct instruction *function, struct node *n)
{
    uint64_t *required = MADE(b, function)->required;
    n->name = builder_keep(b, spirv_unquote(instruction_word(function_entry(function), 2)));
    n->is_kernel = true;
    n->required = required;
    FOR_USES_OF (u, function) {
        const char *mode = instruction_is(u->by, "ExecutionMode") ? instruction_word(u->by, 1) : "";
        for (uint32_t d = 0; str_eq(mode, "LocalSize") && d < 3; d++)
            required[d] = strtoull(instruction_word(u->by, 2 + d), NULL, 0);
        if (str_eq(mode, "SubgroupSize"))
            required[3] = strtoull(instruction_word(u->by, 2), NULL, 0);
    }
}

static bool has_attribute(const struct instruction *parameter, const char *name)
{
    FOR_USES_OF (u, parameter)
        if (instruction_is(u->by, "Decorate") && str_eq(instruction_word(u->by, 2), name))
            return true;
    return false;
}

static const struct type *parameter_type(struct builder *b, const struct instruction *i)
{
    struct made *m = MADE(b, i);
    m->types[0] = *builder_type(b, i->type, true);
    if (!m->types[0].element || m->types[0].kind != TYPE_POINTER)
        return &m->types[0];
    m->pointee = *m->types[0].element;
    m->pointee.is_const = has_attribute(i, "NoWrite") || has_attribute(i, "NoReadWrite");
    m->types[0].element = &m->pointee;
    /* A kernel's can point to private memory only if that is a copy of its argument. */
    return m->pointee.space == SPACE_PRIVATE && function_entry(i->function) ? &m->pointee
                                                                            : &m->types[0];
}

static void add_function(struct builder *b, struct node *file, const struct instruction *function)
{
    struct node *n =
        builder_open(b, file, NODE_FUNCTION, function, builder_type(b, function->type, false));
    n->name = function->id;
    MADE(b, function)->declaration = n;
    if (function_entry(function))
        describe_kernel(b, function, n);
    const struct instruction *i = function + 1;
    for (; i < function->end && !i->block; i++)
        if (instruction_is(i, "FunctionParameter"))
            declare(b, n, NODE_PARAMETER, i, parameter_type(b, i));
    if (i < function->end)
        add_block(b, n, (struct stretch){ .first = i, .end = function->end });
    builder_close(b, n);
}

static void add_module(struct builder *b, struct node *file)
{
    builder_add_types(b, file);
    choose_operands(b);
    FOR_INSTRUCTIONS (i, &b->module) {
        if (i->function == i)
            add_function(b, file, i);
        else if (!i->function && instruction_is(i, "Variable") &&
                 !instruction_decoration(i, "BuiltIn"))
            declare(b, file, NODE_VARIABLE, i, builder_variable_type(b, i));
    }
    for (size_t k = 0; k < b->tree.n_nodes; k++) {
        struct node *n = &b->tree.nodes[k];
        n->declaration = b->refers_to[k] ? MADE(b, b->refers_to[k])->declaration : NULL;
        n->name = n->declaration ? n->declaration->name : n->name;
    }
}

/* The assembler also takes raw words, of which the tree could make nothing. */
static const struct token *find_raw_word(const struct tokens *t)
{
    for (const struct token *token = t->items; token->kind != TOKEN_END; token++)
        if (t->text[token->begin] == '!')
            return token;
    return NULL;
}

/* As clang would warn of them, so that a reduction brings in none. */
static void warn_of_wild_pointers(struct builder *b)
{
    FOR_INSTRUCTIONS (i, &b->module) {
        const struct instruction *pointer = instruction_operand(i, 0);
        if ((instruction_is(i, "Load Store") || str_starts(i->op, "Atomic")) && pointer &&
            instruction_is(pointer_root(pointer), "ConstantNull Undef"))
            *PUSH(b->tree.diagnostics, b->tree.n_diagnostics) =
                (struct diagnostic){ false, module_line(&b->module, i), 1, "-Wnull-dereference",
                                     "an access through a null or undefined pointer" };
    }
}

int spirv_parse(const char *text, struct tree **ret, struct error *error)
{
    struct builder *b = xcalloc(1, sizeof *b);
    AUTO_TREE *tree = &b->tree;
    tree->release = release;
    b->text = xstrdup(text);
    spirv_lex(b->text, &tree->tokens);
    const struct token *raw = find_raw_word(&tree->tokens);
    AUTO_BUF binary = { 0 };
    struct error cause;
    uint32_t line = 0;
    const int r = spirv_assemble(text, &binary, &line, &cause);
    if (r < 0)
        return FAIL(error, -r, "%s", cause.message);
    if (r == 0 && raw)
        return FAIL(error, ENOTSUP, "line %u has a raw word; assemble it, and give the binary",
                    raw->line);

    module_read(&tree->tokens, &b->module);
    const size_t room = r == 0 ? NODES_FOR_A_TOKEN * (size_t)tree->tokens.count + 1 : 1;
    tree->nodes = xcalloc(room, sizeof *tree->nodes);
    b->last_child = xcalloc(room, sizeof(struct node *));
    b->refers_to = xcalloc(room, sizeof(struct instruction *));
    b->made = xcalloc(b->module.count + 1, sizeof *b->made);
    struct node *file = builder_open(b, NULL, NODE_FILE, NULL, NULL);
    if (r == 0) {
        add_module(b, file);
        warn_of_wild_pointers(b);
    } else {
        *PUSH(tree->diagnostics, tree->n_diagnostics) =
            (struct diagnostic){ true, line, 1, "", builder_keep(b, xstrdup(cause.message)) };
    }
    builder_close(b, file);
    tree->has_errors = r != 0;
    tree->module = &b->module;
    *ret = MOVE(tree);
    return 0;
}
