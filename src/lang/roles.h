/* What each token does, guessed from the tokens around it, and the blanks that follow from that. */
#pragma once

#include "lang/lexer.h"

enum role {
    ROLE_OTHER,
    ROLE_TYPE,
    ROLE_OPERAND, /* ends an operand: a name, a literal, a closing bracket or a postfix operator */
    ROLE_PREFIX,  /* a unary operator, or the ) of a cast */
    ROLE_POINTER,
    ROLE_BINARY,
    ROLE_LABEL,  /* the colon after a label or a case */
    ROLE_HEAD,   /* ends the head of a directive, such as `#if` or `#define F(x)` */
    ROLE_BLOCK,  /* a brace around statements */
    ROLE_RECORD, /* a brace around fields */
};

/* One role for each token, and one for the end. The caller frees them. */
enum role *roles_guess(const struct tokens *t);
/* Whether a blank goes between token `i` and the one before it, when they share a line. */
bool roles_blank_before(const struct tokens *t, const enum role *roles, uint32_t i);
