#include "case/case.h"

struct kernel_case *case_new(const char *name)
{
    struct kernel_case *c = xcalloc(1, sizeof *c);
    c->name = xstrdup(name);
    c->language = &language_opencl_c;
    c->source = xstrdup("");
    c->options = xstrdup("");
    c->clc_version_min = 10;
    return c;
}

void case_set_source(struct kernel_case *c, char *source)
{
    free(c->source);
    c->source = source;
    for (size_t i = 0; i < c->n_spans; i++)
        free(c->spans[i].file);
    free(MOVE(c->spans));
    c->n_spans = 0;
}

void case_add_options(struct kernel_case *c, const char *options)
{
    if (!options || !*options)
        return;
    AUTO_FREE char *before = c->options;
    c->options = xasprintf("%s%s%s", before, *before ? " " : "", options);
}

void case_free(struct kernel_case *c)
{
    if (!c)
        return;
    case_set_source(c, NULL);
    for (size_t i = 0; i < c->n_launches; i++)
        launch_clear(&c->launches[i]);
    free(c->launches);
    free(c->name);
    free(c->options);
    free(c->settings);
    free(c->constants.items);
    free(c->obstacle);
    free(c->platform_regex);
    free(c->device_regex);
    free(c->platform_extensions);
    free(c->device_extensions);
    free(c->device_features);
    strings_free(&c->notes);
    strings_free(&c->files);
    free(c);
}

struct kernel_case *case_copy(const struct kernel_case *c)
{
    struct kernel_case *copy = xcalloc(1, sizeof *copy);
    *copy = (struct kernel_case){
        .name = xstrdup(c->name),
        .language = c->language,
        .source = xstrdup(c->source),
        .obstacle = xstrdup(c->obstacle),
        .options = xstrdup(c->options),
        .clc_version_min = c->clc_version_min,
        .clc_version_max = c->clc_version_max,
        .settings = xstrdup(c->settings),
        .platform_regex = xstrdup(c->platform_regex),
        .device_regex = xstrdup(c->device_regex),
        .platform_extensions = xstrdup(c->platform_extensions),
        .device_extensions = xstrdup(c->device_extensions),
        .device_features = xstrdup(c->device_features),
        .needs_images = c->needs_images,
        .expect_build_fail = c->expect_build_fail,
        .bare = c->bare,
        .guessed = c->guessed,
        .captured = c->captured,
        .time_limit_ms = c->time_limit_ms,
    };
    for (size_t i = 0; i < c->constants.count; i++)
        spec_constants_put(&copy->constants, c->constants.items[i]);
    for (size_t i = 0; i < c->n_launches; i++)
        launch_copy(PUSH(copy->launches, copy->n_launches), &c->launches[i]);
    for (size_t i = 0; i < c->n_spans; i++) {
        struct source_span *span = PUSH(copy->spans, copy->n_spans);
        *span = c->spans[i];
        span->file = xstrdup(span->file);
    }
    strings_add_all(&copy->notes, &c->notes);
    return copy;
}

struct kernel_case *case_copy_program(const struct kernel_case *c)
{
    struct kernel_case program = *c;
    program.n_launches = 0;
    return case_copy(&program);
}

uint32_t case_count_tokens(const struct kernel_case *c)
{
    return c->language->count_tokens(c->source);
}

static void clean_name(char **name)
{
    AUTO_FREE char *given = *name;
    *name = given ? str_printable(given) : NULL;
    for (char *at = *name; at && (at = strpbrk(at, "\t\n"));)
        *at = ' ';
}

void case_clean_names(struct kernel_case *c)
{
    clean_name(&c->name);
    for (size_t i = 0; i < c->n_launches; i++)
        clean_name(&c->launches[i].name);
}

uint32_t case_locate(const struct kernel_case *c, uint32_t line, const char **ret_file)
{
    size_t n = c->n_spans;
    while (n > 0 && c->spans[n - 1].line > line)
        n--;
    *ret_file = n > 0 ? c->spans[n - 1].file : NULL;
    return n > 0 ? c->spans[n - 1].file_line + (line - c->spans[n - 1].line) : line;
}

void case_remove_launch(struct kernel_case *c, size_t at)
{
    launch_clear(&c->launches[at]);
    c->n_launches--;
    memmove(&c->launches[at], &c->launches[at + 1], (c->n_launches - at) * sizeof *c->launches);
}
