/*
 * What the judge and the Oclgrind plugin say to each other: lines of text, in two files in the
 * worker's scratch folder, which is its working directory. The worker writes the request before a
 * job and sends back the findings after it. Places are "LINE COLUMN" in the source; "0 0" is
 * unknown. All that a macro expands to has the place of the macro's name.
 *
 * Request; other lines are ignored:
 *   steps N            give up after N instructions in one launch
 *   signed PLACE       the vector + - * ++ -- or compound assignment at that operator is signed
 *   perturb            run work-groups and work-items in reverse, move addresses, and change the
 *                      uninitialised bytes that were copied to global memory
 *   relaxed            the build options allow unsafe math
 *   wobble SEED SCALE  move each float result that may vary by SCALE times its latitude: up for
 *                      SEED 1, down for 2, either way from 4 on. SEED 3 instead flushes denormals,
 *                      changes the sign and payload of NaNs, and takes the other of two answers
 *                      where a builtin has two
 *   trace INDEX        record what runs, and the values of the work-item with that flat index
 *
 * Findings, each said once in a launch for a kind and place:
 *   problem KIND PLACE TEXT   undefined behaviour; docs/checker.md lists the kinds
 *   depends KIND PLACE TEXT   results may depend on `address`, `atomic-order` or `uninitialised`
 *                             bytes: perturb and compare. Or on `rounding`: wobble and compare
 *   gave-up PLACE TEXT        Oclgrind met something that it cannot do
 *   out-of-steps PLACE TEXT   the steps ran out
 *   ran PLACE                 traced: an instruction there was executed, by any work-item
 *   value PLACE SAME HEX      traced: the first value computed there, as its bytes in memory; that
 *                             of another work-item if the traced one never got there. SAME is 1 if
 *                             every execution by every work-item gave it
 *   end STEPS                 after each launch, even a stopped one. A launch without it was not
 *                             checked
 *
 * A value is that of a number or vector, before any implicit conversion. Its place is:
 *   x  f(x)                   the name
 *   a[i]  a[i][j]  s.m[i]     the name that it begins with; the value is the element's
 *   s.m  p->m  a[i].m         the member's name
 *   a + b  -a  a < b  *p      the operator; a scalar truth value is an int
 *   a && b  a || b  !a        the operator, unless the value only decides a branch
 *   (T)x  (int4)(a, b, c, d)  the opening bracket. After a cast that changes nothing, the value may
 *                             be that of an implicit conversion
 * Constants, assignments, ++, --, ?: and swizzles have none: at the `v` of v.xy is the value of
 * `v`. A 3-vector has four lanes, and uninitialised bytes are 0.
 */
#pragma once

#define CHECKER_REQUEST_FILE "checker.request"
#define CHECKER_FINDINGS_FILE "checker.findings"
#define CHECKER_PLUGIN "clbugd-checker.so"
