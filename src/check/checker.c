#include "config.h"

#include "check/checker.h"

#include "base/paths.h"
#include "check/wire.h"

void checker_init(struct checker *checker, struct parser *parser,
                  const struct driver_config *configs, size_t n_configs)
{
    *checker = (struct checker){ .parser = parser };
    clang_helpers_init(&checker->engines, ENGINE_PROGRAM, "the checker's engine");
    bool disabled = false;
    for (size_t i = 0; i < n_configs; i++)
        disabled |= configs[i].disabled && str_eq(configs[i].name, CHECKER_NAME);
    AUTO_FREE char *path = NULL;
    if (disabled)
        checker->missing = xstrdup("the checker is disabled in the configuration");
    else if (paths_helper(ENGINE_PROGRAM, &path, NULL) < 0)
        checker->missing =
            xstrdup("the checker's engine, " ENGINE_PROGRAM ", is missing: install clbugd again");
}

void checker_clear(struct checker *checker)
{
    clang_helpers_clear(&checker->engines);
    free(checker->missing);
}

json_t *checker_json(const struct checker *checker)
{
    const struct driver as_driver = { .name = CHECKER_NAME,
                                      .platform = PACKAGE_NAME,
                                      .device = ENGINE_PROGRAM,
                                      .version = PACKAGE_VERSION,
                                      .stack = CHECKER_NAME };
    return checker->missing ? json_null() : driver_json(&as_driver);
}
