/* How many children each kind of node has: what the helper builds to, and the parser checks. */
#include "lang/wire.h"

bool wire_node_allows(const struct wire_node *n, size_t children)
{
    switch ((enum node_kind)n->kind) {
    case NODE_PARAMETER:
    case NODE_FIELD:
    case NODE_GOTO:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_EMPTY:
    case NODE_NAME:
    case NODE_LITERAL:
        return children == 0;
    case NODE_VARIABLE:
    case NODE_ENUMERATOR:
    case NODE_TYPEDEF:
    case NODE_RETURN:
        return children <= 1;
    case NODE_STATEMENT:
    case NODE_LABEL:
    case NODE_PAREN:
    case NODE_UNARY:
    case NODE_CAST:
    case NODE_MEMBER:
    case NODE_SWIZZLE:
        return children == 1;
    case NODE_CASE:
        return children == 1 || children == 2;
    case NODE_WHILE:
    case NODE_DO:
    case NODE_SWITCH:
    case NODE_BINARY:
    case NODE_ASSIGN:
    case NODE_INDEX:
        return children == 2;
    case NODE_IF:
        return children == 2 || children == 3;
    case NODE_CONDITIONAL:
        return children == 3;
    case NODE_FOR:
        return n->for_parts <= (FOR_INIT | FOR_CONDITION | FOR_STEP) &&
               children == 1 + (size_t)__builtin_popcount(n->for_parts);
    case NODE_VECTOR:
        return children > 0;
    case NODE_FILE:
    case NODE_FUNCTION:
    case NODE_RECORD:
    case NODE_ENUM:
    case NODE_DECLARATION:
    case NODE_BLOCK:
    case NODE_CALL:
    case NODE_LIST:
    case NODE_OTHER:
        return true;
    }
    return false;
}
