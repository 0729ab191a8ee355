/*
 * The translator keeps no lines without debug information, and drops some promises. So the checker
 * gets a module with a call before each instruction, whose argument holds both.
 */
#pragma once

#define MARK_FUNCTION "clbugd.mark"

enum {
    MARK_NOT_NAN = 1 << 0,
    MARK_NOT_INF = 1 << 1,
    MARK_NO_SIGN = 1 << 2,
    MARK_RECIPROCAL = 1 << 3,
    MARK_FAST = 1 << 4,
    MARK_LINE_SHIFT = 5,
};
