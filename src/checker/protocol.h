/*
 * What the judge and the Oclgrind plugin say to each other: lines of text, in two files in the
 * worker's scratch folder, which is its working directory. The worker writes the request before a
 * job and sends back the findings after it. Places are "LINE COLUMN" in the source; "0 0" is
 * unknown.
 *
 * Request:
 *   steps N                   give up after N instructions in one launch
 *   signed PLACE              the vector + - * ++ -- or compound assignment there is signed
 *   scope PLACE PLACE         the variable named at the first place dies at the } at the second
 *   perturb                   run work-groups and work-items in another order, and move addresses
 *   trace INDEX               record what runs, and the values of the work-item with that flat
 * index
 *
 * Findings, each said once for a kind and place:
 *   problem KIND PLACE TEXT   undefined behaviour
 *   depends KIND PLACE TEXT   results may depend on `address` or `atomic-order`: perturb and
 * compare gave-up PLACE TEXT        the step budget ran out, or Oclgrind met something that it
 * cannot do ran PLACE                 traced: an instruction there was executed, by any work-item
 *   value PLACE SAME HEX      traced: the first value computed there, as its bytes in memory. SAME
 * is 1 if every execution by every work-item gave it end STEPS                 after each launch. A
 * launch without it was not checked
 */
#pragma once

#define CHECKER_REQUEST_FILE "checker.request"
#define CHECKER_FINDINGS_FILE "checker.findings"
#define CHECKER_PLUGIN "clbugd-checker.so"
