/* The frame of the program: its source, its helpers, a function for each launch, and main. */
#include "report/repro/repro.h"

#include "driver/driver.h"
#include "driver/pool.h"
#include "driver/stacks/list.h"
#include "report/repro/code.h"
#include "report/repro/helpers.h"
#include "report/repro/launch.h"
#include "report/repro/literal.h"

/* An intermittent bug gets enough runs to show this often: one set in a thousand then misses it. */
enum { EXPECTED_FAILURES = 7 };

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

static void add_string(struct buf *out, const char *before, const char *text, const char *after)
{
    buf_adds(out, before);
    literal_string(out, text, "    ");
    buf_adds(out, after);
}

static void add_head(struct buf *out, const struct repro *r, const struct program *p,
                     const struct repro_program *code)
{
    buf_adds(out, "/*\n * ");
    literal_comment(out, r->title);
    buf_adds(out, "\n * Seen on version ");
    literal_comment(out, text_of(r->build, "version"));
    buf_adds(out,
             ".\n *\n"
             " *     cc repro.c -lOpenCL && ./a.out [PLATFORM [DEVICE]]\n *\n"
             " * It exits with 0 if the driver is right, and with 2 if there is no such platform.\n"
             " */\n"
             "#define _GNU_SOURCE\n");
    buf_addf(out, "%s#include <CL/cl.h>\n#include <math.h>\n", buf_text(&code->headers));
    if (p->helpers & HELPER_ALARM)
        buf_adds(out, "#include <signal.h>\n");
    buf_adds(out, "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n");
    if (r->failures < r->runs)
        buf_adds(out, "#include <sys/wait.h>\n");
    buf_adds(out, "#include <unistd.h>\n");
    buf_addf(out, "\n%s", buf_text(&code->data));
    add_string(out, "static const char *options = ", r->options, ";\n");
}

static void add_setting(struct buf *out, const char *setting, struct strings *names)
{
    const char *equals = strchr(setting, '=');
    AUTO_FREE char *name = equals ? xmemdup(setting, (size_t)(equals - setting)) : NULL;
    if (!name || strings_has(names, name))
        return;
    strings_add(names, name);
    add_string(out, "    setenv(", name, ", ");
    add_string(out, "", equals + 1, ", 0);\n");
}

static void add_environment(struct buf *out, const struct repro *r)
{
    buf_adds(out,
             "\n/* Returns whether the caller has chosen a driver. What is set already stays. */\n"
             "static int set_environment(const char *platform)\n{\n");
    AUTO_STRINGS names = { 0 };
    json_auto_t *env = json_array();
    json_array_extend(env, json_object_get(r->build, "env"));
    json_array_extend(env, json_object_get(r->evidence, "settings"));
    /* Of two settings, the driver got the later. */
    for (size_t i = json_array_size(env); i-- > 0;)
        if (json_is_string(json_array_get(env, i)))
            add_setting(out, json_string_value(json_array_get(env, i)), &names);
    /* The rest is for whichever platform is named. */
    for (size_t i = 0; family_at(i); i++)
        if (family_at(i)->shows)
            add_setting(out, family_at(i)->shows, &names);
    AUTO_STRINGS common = { 0 };
    STACKS_LIST(&common, caches_off);
    for (size_t i = 0; i < common.count; i++)
        add_setting(out, common.items[i], &names);

    buf_adds(out, "    if (getenv(\"OCL_ICD_VENDORS\"))\n        return 1;\n"
                  "    /* The library need not be registered with the loader. */\n");
    add_string(out, "    const char *library = strcasestr(PLATFORM, platform) ? ",
               text_of(r->build, "library"), "\n");
    const struct family *f;
    for (size_t i = 0; (f = family_at(i)); i++)
        if (f->hides_at && f->hides_at[0] == '/')
            buf_addf(out, "        : strcasestr(\"%s\", platform) ? \"%.*s\"\n", f->platform,
                     (int)strcspn(f->hides_at, " "), f->hides_at);
    buf_adds(out, "        : \"\";\n"
                  "    if (access(library, R_OK) == 0) {\n"
                  "        setenv(\"OCL_ICD_VENDORS\", library, 0);\n"
                  "        setenv(\"OCL_ICD_FILENAMES\", library, 0);\n"
                  "    }\n    return 0;\n}\n");
}

/* Each run is a fresh process, as when the rate was measured. The last one is main's own. */
static void add_reruns(struct buf *out, const struct repro *r)
{
    buf_addf(out,
             "    /* It failed in %u of %u runs. */\n"
             "    for (int run = 1, end = 1; run < %u && fork() != 0; run++)\n"
             "        if (wait(&end) < 0 || end != 0)\n"
             "            return WIFEXITED(end) ? WEXITSTATUS(end) : 1;\n",
             r->failures, r->runs, EXPECTED_FAILURES * r->runs / MAX(r->failures, 1));
}

static void add_alarm(struct buf *out, const struct kernel_case *c)
{
    /* A short limit is for the kernel alone; the alarm also covers a cold compiler. */
    const uint32_t ms =
        c->time_limit_ms ? MAX(c->time_limit_ms, DEADLINE_DEFAULT_MS) : DEADLINE_RETRY_MS;
    buf_addf(out, "    signal(SIGALRM, on_alarm);\n    alarm(%u);\n", (ms + 999) / 1000);
}

static void add_build(struct buf *out, const struct kernel_case *c)
{
    buf_adds(out, "    status = clBuildProgram(program, 1, &device, options, NULL, NULL);\n");
    if (c->expect_build_fail) {
        buf_adds(out, "    if (status == CL_SUCCESS && wrong++ < 8)\n"
                      "        puts(\"clBuildProgram: expected an error, actual CL_SUCCESS\");\n");
        return;
    }
    buf_adds(out, "    static char build_log[1 << 20];\n"
                  "    if (status && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, "
                  "1 << 20, build_log, NULL))\n"
                  "        puts(build_log);\n"
                  "    check(status, \"clBuildProgram\");\n");
}

static void add_main(struct buf *out, const struct repro *r, const struct program *p,
                     const struct repro_program *code)
{
    buf_adds(out, "\nint main(int argc, char **argv)\n{\n    setbuf(stdout, NULL);\n");
    if (r->failures < r->runs)
        add_reruns(out, r);
    buf_adds(
        out,
        "    const char *platform = argc > 1 ? argv[1] : PLATFORM;\n"
        "    const int pinned = set_environment(platform) && argc == 1;\n"
        "    cl_device_id device = find_device(platform, argc > 2 ? argv[2] : DEVICE, pinned);\n");
    if (r->outcome == OUTCOME_CRASH || r->outcome == OUTCOME_HANG) {
        AUTO_FREE char *detail = str_printable(text_of(r->evidence, "detail"));
        AUTO_FREE char *warning = xasprintf("expected: PASS; actual, with the bug: %s", detail);
        add_string(out, "    puts(", warning, ");\n");
    }
    buf_adds(out, "    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);\n"
                  "    check(status, \"clCreateContext\");\n"
                  "    queue = clCreateCommandQueue(context, device, 0, &status);\n"
                  "    check(status, \"clCreateCommandQueue\");\n");
    if (p->helpers & HELPER_ALARM)
        add_alarm(out, r->c);
    if (p->helpers & HELPER_EXIT)
        buf_adds(out, "    atexit(on_exit_call);\n");
    buf_addf(out, "\n%s", buf_text(&code->create));
    add_build(out, r->c);
    for (size_t i = 0; i < r->c->n_launches; i++)
        buf_addf(out, "    launch%zu();\n", i);
    buf_addf(out, "    puts(wrong ? \"FAIL\" : \"PASS\");\n    %s;\n}\n",
             p->helpers & HELPER_EXIT ? "_exit(wrong != 0)" : "return wrong != 0");
}

static void code_clear(struct repro_program *code)
{
    buf_free(&code->headers);
    buf_free(&code->data);
    buf_free(&code->create);
}

int repro_write(const struct repro *r, char **ret, struct error *error)
{
    AUTO(code_clear) struct repro_program code = { 0 };
    const int status = r->c->language->reproduce(r->c, &code, error);
    if (status < 0)
        return status;
    struct program p = {
        .guards = str_eq(json_get_text(json_object_get(r->evidence, "mismatch"), "kind"), "guard"),
        .complaint = stacks_complaint_in(text_of(r->evidence, "log"))
                         ?: stacks_complaint_in(text_of(r->evidence, "detail")),
    };
    if (r->outcome == OUTCOME_HANG)
        p.helpers |= HELPER_ALARM;
    /* A crash with no signal is a call of exit(), whose status may well be 0. */
    const json_t *signal = json_object_get(r->evidence, "signal");
    if (r->outcome == OUTCOME_CRASH && !p.complaint && !json_integer_value(signal) &&
        !json_is_string(signal))
        p.helpers |= HELPER_EXIT;
    for (size_t i = 0; i < r->c->n_launches; i++)
        launch_write(&p, &r->c->launches[i], i);

    struct buf out = { 0 };
    add_head(&out, r, &p, &code);
    add_string(&out, "static const char *PLATFORM = ", text_of(r->build, "platform"), ";\n");
    add_string(&out, "static const char *DEVICE = ", text_of(r->build, "device"), ";\n");
    helpers_write(&out, p.helpers);
    add_environment(&out, r);
    buf_adds(&out, buf_text(&p.functions));
    buf_free(&p.functions);
    add_main(&out, r, &p, &code);
    *ret = buf_take(&out);
    return 0;
}
