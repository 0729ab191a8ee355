#include "pool_fixture.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"

#define FAULTY_LIBRARY "driver/libfaulty.so"
#define REAL_LIBRARY "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

struct pool *pool;
const struct driver *driver;

static struct kernel_case **cases;
static struct execution **executions;
static size_t n_cases, n_executions;

static bool open_alone(struct driver_config tested)
{
    pool_free(MOVE(pool));
    assert_int_equal(dir_make("no-vendors", 0700, NULL), 0);
    setenv("OCL_ICD_VENDORS", "no-vendors", 1);
    unsetenv("OCL_ICD_FILENAMES");
    tested.name = "tested";
    const struct driver_config sections[] = { tested, { .name = "checker", .disabled = true } };
    struct error error;
    if (pool_open(sections, ARRAY_SIZE(sections), &pool, &error) < 0)
        fail_msg("%s", error.message);
    const int r = pool_find(pool, tested.name, &driver, &error);
    if (r < 0 && !strstr(error.message, "No such file"))
        fail_msg("%s", error.message);
    return r == 0;
}

bool open_real(const char *library)
{
    return open_alone((struct driver_config){ .icd = (char *)library });
}

void install_faulty(const char *build)
{
    AUTO_FREE char *name = xasprintf("tests/faulty/%s.so", build);
    AUTO_FREE char *path = NULL;
    AUTO_BUF library = { 0 };
    struct error error;
    if (paths_helper(name, &path, &error) < 0 || file_read(path, SIZE_MAX, &library, &error) < 0 ||
        file_write(FAULTY_LIBRARY, library.data, library.length, &error) < 0)
        fail_msg("%s", error.message);
}

void open_faulty(const char *const *rules)
{
    if (access(REAL_LIBRARY, F_OK) < 0)
        skip();
    if (access(FAULTY_LIBRARY, F_OK) < 0)
        install_faulty("faulty");
    AUTO_STRINGS env = { 0 };
    for (size_t i = 0; rules[i]; i++)
        strings_take(&env, str_starts(rules[i], "FAULTY_")
                               ? xstrdup(rules[i])
                               : xasprintf("FAULTY_RULE_%zu=%s", i, rules[i]));
    assert_true(open_alone((struct driver_config){ .icd = FAULTY_LIBRARY, .env = env }));
}

int close_pool(void **state)
{
    (void)state;
    pool_free(MOVE(pool));
    while (n_cases > 0)
        case_free(cases[--n_cases]);
    while (n_executions > 0)
        execution_free(executions[--n_executions]);
    free(MOVE(cases));
    free(MOVE(executions));
    return dir_remove(FAULTY_LIBRARY);
}

const struct kernel_case *kept_case(const char *text)
{
    struct kernel_case *c = parse(text);
    *PUSH(cases, n_cases) = c;
    return c;
}

const struct kernel_case *shipped_case(const char *name)
{
    AUTO_FREE char *kernels = NULL;
    assert_int_equal(paths_data("kernels", &kernels, NULL), 0);
    AUTO_FREE char *path = path_join(kernels, name);
    struct kernel_case *c = load(path);
    *PUSH(cases, n_cases) = c;
    return c;
}

const struct execution *run(struct job job)
{
    struct execution *e = NULL;
    struct error error;
    if (pool_run(pool, driver, &job, &e, &error) < 0)
        fail_msg("%s", error.message);
    *PUSH(executions, n_executions) = e;
    return e;
}

void assert_failure(const struct execution *e, enum outcome outcome, enum phase phase,
                    const char *detail)
{
    assert_holds(e->detail, detail);
    assert_string_equal(outcome_name(e->outcome), outcome_name(outcome));
    assert_int_equal(e->phase, phase);
}

bool gave_expected(const struct execution *e, const struct kernel_case *c)
{
    if (e->outcome != OUTCOME_PASS)
        fail_msg("%s: %s: %s\n%s", driver->platform, outcome_name(e->outcome), e->detail, e->log);
    assert_int_equal(e->n_launches, c->n_launches);
    for (size_t i = 0; i < e->n_launches; i++) {
        assert_null(e->launches[i].skipped);
        for (size_t k = 0; k < e->launches[i].n_outputs; k++) {
            const struct output *got = &e->launches[i].outputs[k];
            const struct arg *arg = launch_arg(&c->launches[i], got->index);
            if (arg->out.bytes && memcmp(arg->out.bytes, got->bytes, got->size) != 0)
                return false;
        }
    }
    return true;
}
