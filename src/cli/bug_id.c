#include "cli/bug_id.h"

#include "base/str.h"

int cli_bug_id(const char *operand, int64_t *ret, struct error *error)
{
    uint64_t id = 0;
    if (str_to_u64(operand + (operand[0] == '#'), INT64_MAX, &id) < 0 || id == 0)
        return FAIL(error, EINVAL, "'%s' is not a bug's id; `bugctl list` shows them", operand);
    *ret = (int64_t)id;
    return 0;
}
