/* Includes are copied at the time of the build, as the application may remove them afterwards. */
#include "capture/programs.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "case/include.h"
#include "case/limits.h"
#include "lang/options.h"
#include "lang/spirv/tools.h"

#define NO_SOURCE                                                                               \
    "its program came from a binary, and a case needs source or SPIR-V; turn off any cache of " \
    "binaries that the application has, or try --refuse-binaries"

void programs_clear(struct programs *p)
{
    for (uint32_t i = 0; i < p->count; i++) {
        case_free(p->items[i].c);
        free(p->items[i].obstacle);
        free(p->items[i].pending.items);
        for (uint32_t k = 0; k < p->items[i].n_signatures; k++)
            signature_clear(&p->items[i].signatures[k]);
        free(p->items[i].signatures);
    }
    free(p->items);
    json_decref(p->binaries);
    tree_free(p->tree);
    parser_free(p->parser);
}

struct program *programs_find(const struct programs *p, uint32_t number)
{
    return number >= 1 && number <= p->count ? &p->items[number - 1] : NULL;
}

/* The headers of clCompileProgram become files, to be found like any others. */
static int write_headers(const char *folder, struct frame *message, struct kernel_case *c,
                         struct error *error)
{
    const uint32_t count = frame_get_u32(message);
    for (uint32_t i = 0; i < count && !message->bad; i++) {
        const char *name = frame_get_text(message), *text = frame_get_text(message);
        if (strstr(name, "../"))
            return FAIL(error, EINVAL, "the name of its header %s leads out of a folder", name);
        AUTO_FREE char *path = path_join(folder, name);
        if (file_write(path, text, strlen(text), error) < 0)
            return -EIO;
    }
    if (count > 0) {
        AUTO_FREE char *others = c->options;
        c->options = xasprintf("-I \"%s\"", folder);
        case_add_options(c, others);
    }
    return 0;
}

/* Relative -I folders start from the application's working directory. */
static int copy_includes_from(const char *folder, struct kernel_case *c, struct error *error)
{
    AUTO(fd_close) int home = open(".", O_PATH | O_CLOEXEC);
    const bool moved = home >= 0 && chdir(folder) == 0;
    const int r = case_copy_includes(c, "its source", error);
    if (moved && fchdir(home) < 0)
        return FAIL(error, errno, "cannot return to the working directory: %s", strerror(errno));
    return r;
}

/* Takes the case. `status` is negative if the error is its obstacle. */
static uint32_t add(struct programs *p, struct kernel_case *c, uint32_t parts, int status,
                    struct error *error)
{
    if (status == 0 && strlen(c->source) > CASE_SOURCE_MAX)
        status = FAIL(error, EFBIG, "its source is above a case's limit of %zu MiB",
                      CASE_SOURCE_MAX / MIB);
    struct program *program = PUSH(p->items, p->count);
    if (status < 0) {
        program->obstacle = xstrdup(error->message);
        case_free(c);
    } else {
        /* Without the option, a driver compiles OpenCL C 1.x, where a case would get up to 2.0. */
        AUTO_FREE char *language = options_language(c->options);
        c->clc_version_max = language || !c->language->is_source ? 0 : 12;
        c->captured = true;
        *program = (struct program){
            .c = c, .parts = parts, .joins = parts == 1, .digest = case_digest(c)
        };
    }
    return p->count;
}

uint32_t programs_add_build(struct programs *p, struct frame *message)
{
    struct kernel_case *c = case_new("");
    AUTO_FREE char *options = options_select(frame_get_text(message), UINT32_MAX);
    case_add_options(c, options);
    const char *folder = frame_get_text(message);
    case_set_source(c, xstrdup(frame_get_text(message)));

    AUTO_FREE char *headers = path_join(p->scratch, "headers");
    struct error error;
    int r = write_headers(headers, message, c, &error);
    if (r == 0)
        r = frame_done(message) ? copy_includes_from(folder, c, &error)
                                : FAIL(&error, EBADMSG, "its source was cut short");
    dir_remove(headers);
    return add(p, c, 1, r, &error);
}

uint32_t programs_add_link(struct programs *p, struct frame *message)
{
    AUTO_FREE char *link_options = options_select(frame_get_text(message), OPTION_STANDARD);
    AUTO_FREE const struct kernel_case **cases = NULL;
    size_t count = 0;
    struct error error;
    int r = 0;
    uint32_t parts = 0;
    for (uint32_t left = frame_get_u32(message); r == 0 && left > 0; left--) {
        const struct program *part = programs_find(p, frame_get_u32(message));
        if (!part || !part->c) {
            r = FAIL(&error, ENOTSUP, "%s", part ? part->obstacle : NO_SOURCE);
        } else if (count > 0 && part->c->language != cases[0]->language) {
            r = FAIL(&error, ENOTSUP, "it was linked from parts in different languages");
        } else {
            *PUSH(cases, count) = part->c;
            parts += part->parts;
        }
    }
    struct kernel_case *c = case_new("");
    if (r == 0 && count > 0) {
        c->language = cases[0]->language;
        r = c->language->link(cases, count, c, &error);
    }
    case_add_options(c, link_options);
    if (parts > 1)
        strings_take(&c->notes, xasprintf("the application linked %u sources, joined here", parts));
    return add(p, c, parts, r, &error);
}

uint32_t programs_add_module(struct programs *p, struct frame *message)
{
    struct buf binary = { 0 };
    binary.data = (char *)frame_get_bytes(message, &binary.length);
    AUTO_BUF text = { 0 };
    struct error error;
    const int r = spirv_disassemble(&binary, &text, &error);
    if (r != 0)
        error_set(&error, "its module cannot be read: %s", error.message);
    struct kernel_case *c = case_new("");
    case_set_source(c, buf_take(&text));
    c->language = language_of_source(c->source);
    return add(p, c, 1, r != 0 ? -EINVAL : 0, &error);
}

void programs_set_constant(struct programs *p, struct frame *message)
{
    struct program *program = programs_find(p, frame_get_u32(message));
    struct spec_constant constant = { .id = frame_get_u32(message) };
    size_t size;
    const void *bytes = frame_get_bytes(message, &size);
    const struct kernel_case *c = program ? program->c : NULL;
    if (!c || !c->language->constant_type ||
        !c->language->constant_type(c->source, constant.id, &constant.scalar))
        return;
    memcpy(constant.bytes, bytes, MIN(size, scalar_size(constant.scalar)));
    spec_constants_put(&program->pending, constant);
}

uint32_t programs_add_module_build(struct programs *p, struct frame *message)
{
    AUTO_FREE char *options =
        options_select(frame_get_text(message), ~(uint32_t)(OPTION_MACRO | OPTION_INCLUDE));
    const struct program *module = programs_find(p, frame_get_u32(message));
    struct error error;
    if (!module || !module->c)
        return add(p, case_new(""), 1,
                   FAIL(&error, ENOTSUP, "%s", module ? module->obstacle : NO_SOURCE), &error);
    struct kernel_case *c = case_copy(module->c);
    *c->options = '\0';
    case_add_options(c, options);
    for (size_t i = 0; i < module->pending.count; i++)
        spec_constants_put(&c->constants, module->pending.items[i]);
    return add(p, c, 1, 0, &error);
}

static struct digest read_binary(struct frame *message)
{
    size_t size;
    const void *bytes = frame_get_bytes(message, &size);
    return digest_of(bytes, size);
}

void programs_add_binary(struct programs *p, struct frame *message)
{
    const uint32_t number = frame_get_u32(message);
    const struct digest digest = read_binary(message);
    p->binaries = p->binaries ? p->binaries : json_object();
    if (frame_done(message) && programs_find(p, number))
        json_object_set_new(p->binaries, digest.hex, json_integer(number));
}

uint32_t programs_match(const struct programs *p, struct frame *message)
{
    const struct digest digest = read_binary(message);
    return (uint32_t)json_integer_value(json_object_get(p->binaries, digest.hex));
}

/* Good until the next call. NULL if clang gave no answer. */
static const struct tree *tree_of(struct programs *p, uint32_t number)
{
    if (p->parsed == number)
        return p->tree;
    tree_free(MOVE(p->tree));
    p->parsed = number;
    p->parser = p->parser ? p->parser : parser_new();
    const struct kernel_case *c = programs_find(p, number)->c;
    const struct dialect dialect = { .options = c->options, .version = 12 };
    return c->language->parse(p->parser, c->source, &dialect, &p->tree, NULL) < 0 ? NULL : p->tree;
}

const struct signature *programs_signature(struct programs *p, uint32_t number, const char *kernel)
{
    struct program *program = programs_find(p, number);
    for (uint32_t i = 0; i < program->n_signatures; i++)
        if (str_eq(program->signatures[i].kernel, kernel))
            return &program->signatures[i];
    struct signature *added = PUSH(program->signatures, program->n_signatures);
    signature_read(tree_of(p, number), kernel, added);
    return added;
}

const char *programs_obstacle(struct programs *p, uint32_t number)
{
    struct program *program = programs_find(p, number);
    if (!program)
        return NO_SOURCE;
    if (!program->obstacle && !program->joins) {
        const struct tree *tree = tree_of(p, number);
        program->joins = !tree || !tree->has_errors;
        if (!program->joins)
            program->obstacle = xstrdup("it was linked from sources that do not compile as one, "
                                        "such as two that define the same name");
    }
    return program->obstacle;
}
