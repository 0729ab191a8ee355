#include "check/checker.h"

const char *checker_missing(const struct checker *checker)
{
    const char *why;
    return pool_checker(checker->pool, &why) ? NULL : why;
}

const char *checker_stack(void)
{
    return "oclgrind";
}
