#include "reduce/known.h"

/* A chain of variables may be as long as the source, and the stack is not. */
#define DEPTH_MAX 1000

struct known_node {
    bool is_visited, is_known;
    uint64_t value;
};

void known_init(struct known *k, const struct analysis *s, enum knowledge knowledge)
{
    *k = (struct known){ s, knowledge, xcalloc(s->tree->n_nodes, sizeof *k->nodes), 0 };
}

void known_clear(struct known *k)
{
    free(k->nodes);
}

static bool is_whole_number(const struct type *t)
{
    return (t->kind == TYPE_BOOL || (type_is_integer(t) && !type_is_vector(t))) && !t->is_volatile;
}

static uint64_t convert(uint64_t value, const struct type *to)
{
    if (to->kind == TYPE_BOOL)
        return value != 0;
    uint8_t bytes[sizeof value];
    scalar_set_bits(to->number.scalar, value, bytes);
    return (uint64_t)scalar_integer(to->number.scalar, bytes);
}

/* After its implicit conversions. */
static bool operand(struct known *k, const struct node *n, uint64_t *ret)
{
    if (!n || !is_whole_number(n->converted) || !known_value(k, n, ret))
        return false;
    *ret = convert(*ret, n->converted);
    return true;
}

static bool of_literal(const struct known *k, const struct node *n, uint64_t *ret)
{
    AUTO_FREE char *text = node_text(k->analysis->tree, n);
    char *end;
    *ret = strtoull(text, &end, 0);
    return end > text && strspn(end, "uUlL") == strlen(end);
}

static bool of_unary(struct known *k, const struct node *n, uint64_t *ret)
{
    uint64_t a;
    if (!*n->op || !str_has_word("+ - ~ !", n->op) || !operand(k, n->child, &a))
        return false;
    *ret = *n->op == '-' ? 0 - a : *n->op == '~' ? ~a : *n->op == '!' ? !a : a;
    return true;
}

static bool divide(char op, uint64_t a, uint64_t b, bool is_signed, uint64_t *ret)
{
    if (b == 0 || (is_signed && b == UINT64_MAX))
        return false;
    if (is_signed)
        *ret = (uint64_t)(op == '/' ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
    else
        *ret = op == '/' ? a / b : a % b;
    return true;
}

static bool of_binary(struct known *k, const struct node *n, uint64_t *ret)
{
    uint64_t a, b;
    if (!operand(k, n->child, &a) || !operand(k, n->child->next, &b))
        return false;
    const struct type *left = n->child->converted;
    const bool is_signed = left->kind == TYPE_NUMBER && scalar_is_signed(left->number.scalar);
    if (str_eq(n->op, "/") || str_eq(n->op, "%"))
        return divide(*n->op, a, b, is_signed, ret);
    const bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
    /* OpenCL C masks the count of a shift. */
    const uint64_t count = b & (8 * n->type->size - 1) & 63;
    const uint64_t sign = is_signed && (int64_t)a < 0 ? UINT64_MAX : 0;
    const struct {
        const char *op;
        uint64_t value;
    } results[] = {
        { "+", a + b },
        { "-", a - b },
        { "*", a * b },
        { "&", a & b },
        { "|", a | b },
        { "^", a ^ b },
        { "<<", a << count },
        { ">>", ((a ^ sign) >> count) ^ sign },
        { "==", a == b },
        { "!=", a != b },
        { "<", less },
        { ">=", !less },
        { "<=", less || a == b },
        { ">", !less && a != b },
        { "&&", a && b },
        { "||", a || b },
    };
    for (size_t i = 0; i < ARRAY_SIZE(results); i++) {
        if (str_eq(n->op, results[i].op)) {
            *ret = results[i].value;
            return true;
        }
    }
    return false;
}

static bool of_argument(const struct known *k, const struct node *parameter, uint64_t *ret)
{
    const struct kernel_case *c = k->analysis->c;
    const struct arg *arg = k->knowledge == KNOWS_ARGUMENTS && c->n_launches == 1
                                ? launch_arg(c->launches, node_position(parameter))
                                : NULL;
    if (!arg || arg->kind != ARG_VALUE || !arg->in.bytes || arg->size != parameter->type->size ||
        parameter->type->kind != TYPE_NUMBER)
        return false;
    *ret = scalar_bits(parameter->type->number.scalar, arg->in.bytes);
    return true;
}

static bool of_parameter(struct known *k, const struct node *parameter, uint64_t *ret)
{
    bool any = analysis_is_entry(k->analysis, parameter->parent);
    if (any && !of_argument(k, parameter, ret))
        return false;
    const uint32_t position = node_position(parameter);
    FOR_USES (call, k->analysis, parameter->parent) {
        uint64_t value;
        if (!operand(k, node_child(call, position), &value) ||
            (any && convert(value, parameter->type) != convert(*ret, parameter->type)))
            return false;
        *ret = value;
        any = true;
    }
    return any;
}

static bool of_declared(struct known *k, const struct node *n, uint64_t *ret)
{
    FOR_USES (use, k->analysis, n)
        if (use->in_macro || node_is_written(use))
            return false;
    return n->kind == NODE_VARIABLE ? operand(k, n->init, ret) : of_parameter(k, n, ret);
}

static bool evaluate(struct known *k, const struct node *n, uint64_t *ret)
{
    switch (n->kind) {
    case NODE_LITERAL:
        return of_literal(k, n, ret);
    case NODE_PAREN:
    case NODE_CAST:
        return operand(k, n->child, ret);
    case NODE_UNARY:
        return of_unary(k, n, ret);
    case NODE_BINARY:
        return of_binary(k, n, ret);
    case NODE_CONDITIONAL:
        return operand(k, n->child, ret) && operand(k, node_child(n, *ret ? 1 : 2), ret);
    case NODE_NAME:
        return n->declaration && known_value(k, n->declaration, ret);
    case NODE_VARIABLE:
    case NODE_PARAMETER:
        return k->knowledge >= KNOWS_VARIABLES && of_declared(k, n, ret);
    default:
        return false;
    }
}

/* A node that depends on itself finds itself visited, and not known. */
bool known_value(struct known *k, const struct node *n, uint64_t *ret)
{
    struct known_node *node = &k->nodes[n - k->analysis->tree->nodes];
    if (!node->is_visited && k->depth < DEPTH_MAX) {
        k->depth++;
        uint64_t value = 0;
        node->is_visited = true;
        node->is_known = !n->in_macro && is_whole_number(n->type) && evaluate(k, n, &value);
        node->value = node->is_known ? convert(value, n->type) : 0;
        k->depth--;
    }
    *ret = node->value;
    return node->is_known;
}
