#include "driver/hello.h"

#include <ctype.h>

#include "driver/stacks/list.h"
#include "driver/text.h"
#include "driver/wire.h"

#define MAX_NAME_LENGTH 32

struct libraries {
    char *icd;
    struct strings lines; /* "PATH BUILD-ID" */
    struct strings ids;   /* sorted */
};

static void libraries_clear(struct libraries *l)
{
    free(l->icd);
    strings_free(&l->lines);
    strings_free(&l->ids);
}

static void read_libraries(struct frame *f, struct libraries *l)
{
    l->icd = xstrdup(frame_get_text(f));
    for (uint32_t left = frame_get_u32(f); left > 0 && !f->bad; left--) {
        const char *path = frame_get_text(f);
        const char *id = frame_get_text(f);
        strings_take(&l->lines, xasprintf("%s %s", path, id));
        strings_add(&l->ids, id);
    }
    strings_sort(&l->ids);
}

/* Paths stay out of it, so that one build is the same wherever it is installed. */
static struct digest build_digest(const struct driver *d, const struct strings *ids)
{
    AUTO_FREE char *joined = strings_join(ids, " ");
    AUTO_FREE char *text = xasprintf("%s\n%s\n%s\n%s\n%s", d->platform, d->platform_version,
                                     d->device_version, d->version, joined);
    return digest_of(text, strlen(text));
}

static char *number_after(const char *text, const char *lead)
{
    const char *at = strstr(text, lead);
    if (!at || !isdigit((unsigned char)at[strlen(lead)]))
        return NULL;
    at += strlen(lead);
    const size_t length = strspn(at, "0123456789.");
    return xmemdup(at, length - (at[length - 1] == '.'));
}

static char *llvm_version(const struct driver *d)
{
    char *version = number_after(d->platform_version, "LLVM ");
    if (!version)
        version = number_after(d->device, "LLVM ");
    for (size_t i = 0; !version && i < d->libraries.count; i++) {
        version = number_after(d->libraries.items[i], "/libLLVM-");
        if (!version)
            version = number_after(d->libraries.items[i], "/libLLVM.so.");
    }
    return version;
}

/* "ARM Platform" is "arm-platform". */
static char *name_for_stranger(const char *platform)
{
    AUTO_BUF name = { 0 };
    for (const char *c = platform; *c && name.length < MAX_NAME_LENGTH; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (name.length > 0 && !isalnum((unsigned char)c[-1]))
            buf_addc(&name, '-');
        buf_addc(&name, (char)tolower((unsigned char)*c));
    }
    return name.length > 0 ? buf_take(&name) : xstrdup("opencl");
}

static void apply_family(struct driver *d)
{
    const struct family *family = family_of_platform(d->platform);
    const struct stack *stack = stack_of_family(family);
    d->name = family ? xstrdup(family->name) : name_for_stranger(d->platform);
    d->stack = xstrdup(family ? stack->name : d->name);
    if (!family)
        return;
    char *showing = family_showing(family);
    if (showing)
        strings_take(&d->env, showing);
    if (stack->software_device && str_starts(d->device, stack->software_device))
        d->hardware = false;
    const unsigned long major = strtoul(d->version, NULL, 10);
    for (size_t i = 0; i < ARRAY_SIZE(stack->compiler.switches); i++) {
        const struct stage_switch *s = &stack->compiler.switches[i];
        if (s->setting && (s->setting[0] == '-' || !d->hardware) && major >= s->from_major &&
            (!s->until_major || major <= s->until_major))
            strings_add(&d->switches, s->setting);
    }
}

static void read_texts(struct frame *f, struct driver *d)
{
    char *texts[N_TEXTS];
    for (size_t i = 0; i < N_TEXTS; i++)
        texts[i] = text_line(frame_get_text(f));
    d->platform = texts[TEXT_PLATFORM];
    d->platform_version = texts[TEXT_PLATFORM_VERSION];
    d->platform_extensions = texts[TEXT_PLATFORM_EXTENSIONS];
    d->device = texts[TEXT_DEVICE];
    d->device_version = texts[TEXT_DEVICE_VERSION];
    d->capabilities.extensions = texts[TEXT_DEVICE_EXTENSIONS];
    d->version = texts[TEXT_DRIVER_VERSION];
    d->capabilities.features = texts[TEXT_FEATURES];

    AUTO_FREE char *forms = texts[TEXT_IL_VERSIONS];
    for (const char *at = forms; (at = strstr(at, "SPIR-V_")); at++)
        d->capabilities.spirv = MAX(d->capabilities.spirv, driver_version_in(at));

    AUTO_FREE char *language = texts[TEXT_LANGUAGE_VERSION];
    d->capabilities.version =
        MIN(driver_version_in(d->platform_version), driver_version_in(d->device_version));
    d->clc_version = MAX(MIN(driver_version_in(language), d->capabilities.version), 10);
}

/* Before OpenCL 3.0 there is no list, and a device has every version up to the one it names. */
static void read_languages(const struct wire_device *wire, struct driver *d)
{
    const uint32_t api = d->capabilities.version;
    const bool has_list = api >= 30 && wire->languages[0];
    size_t count = 0;
    for (uint32_t version = 10; version < 100 && count < MAX_LANGUAGES; version++) {
        bool has = version <= MIN(d->clc_version, 12) || (version == 30 && api >= 30) ||
                   (version == 20 && !has_list && d->clc_version >= 20);
        for (size_t i = 0; has_list && i < MAX_LANGUAGES; i++)
            has |= wire->languages[i] == version;
        if (has)
            d->capabilities.languages[count++] = version;
    }
}

/* Once the texts are read. Drivers answer queries about features that they do not offer. */
static void read_capabilities(const struct wire_device *wire, struct capabilities *c)
{
    c->limits = wire->limits;
    c->address_bits = wire->address_bits;
    c->single_config = wire->single_config;
    c->half_config = str_has_word(c->extensions, "cl_khr_fp16") ? wire->half_config : 0;
    c->double_config = str_has_word(c->extensions, "cl_khr_fp64") ? wire->double_config : 0;
    c->embedded = wire->embedded;
    c->little_endian = wire->little_endian;
    c->compiler = wire->compiler;
    c->images = wire->images;
    c->non_uniform_groups = c->version >= 30 ? wire->non_uniform_groups : c->version >= 20;
    c->sub_groups = (c->version >= 21 && c->limits.sub_groups > 0) ||
                    str_has_word(c->extensions, "cl_khr_subgroups") ||
                    str_has_word(c->extensions, "cl_intel_subgroups");
}

static struct driver *read_driver(struct frame *f, const struct libraries *libraries)
{
    struct wire_device wire;
    frame_get(f, &wire, sizeof wire);
    struct driver *d = xcalloc(1, sizeof *d);
    *d = (struct driver){ .library = xstrdup(libraries->icd), .hardware = !wire.is_cpu };
    read_texts(f, d);
    read_languages(&wire, d);
    read_capabilities(&wire, &d->capabilities);
    for (size_t i = 0; i < libraries->lines.count; i++)
        strings_add(&d->libraries, libraries->lines.items[i]);
    d->build = build_digest(d, &libraries->ids);
    d->llvm_version = llvm_version(d);
    apply_family(d);
    return d;
}

int hello_parse(struct frame *f, struct hello *h)
{
    if (f->type != WIRE_HELLO || frame_get_u32(f) != WIRE_VERSION)
        return -EBADMSG;
    AUTO(libraries_clear) struct libraries libraries = { 0 };
    read_libraries(f, &libraries);
    h->opened = frame_get_u32(f);
    for (uint32_t left = frame_get_u32(f); left > 0 && !f->bad; left--)
        *PUSH(h->drivers, h->n_drivers) = read_driver(f, &libraries);
    if (frame_done(f) && h->opened < h->n_drivers)
        return 0;
    hello_clear(h);
    return -EBADMSG;
}

void hello_clear(struct hello *h)
{
    for (size_t i = 0; i < h->n_drivers; i++)
        driver_free(h->drivers[i]);
    free(h->drivers);
    *h = (struct hello){ 0 };
}
