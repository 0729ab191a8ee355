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
    if (d->hardware)
        return;
    strings_split(&d->switches, stack->switches, " ");
    if (strtoul(d->version, NULL, 10) >= stack->later_major)
        strings_split(&d->switches, stack->later_switches, " ");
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
    d->device_extensions = texts[TEXT_DEVICE_EXTENSIONS];
    d->version = texts[TEXT_DRIVER_VERSION];
    d->device_features = texts[TEXT_FEATURES];

    AUTO_FREE char *language = texts[TEXT_LANGUAGE_VERSION];
    const uint32_t api =
        MIN(driver_version_in(d->platform_version), driver_version_in(d->device_version));
    d->clc_version = MAX(MIN(driver_version_in(language), api), 10);
}

static struct driver *read_driver(struct frame *f, const struct libraries *libraries)
{
    struct wire_device limits;
    frame_get(f, &limits, sizeof limits);
    struct driver *d = xcalloc(1, sizeof *d);
    *d = (struct driver){
        .library = xstrdup(libraries->icd),
        .hardware = !limits.is_cpu,
        .images = limits.images,
        .address_bits = limits.address_bits,
        .max_group_size = limits.max_group_size,
        .local_memory = limits.local_memory,
        .constant_memory = limits.constant_memory,
        .max_allocation = limits.max_allocation,
        .float_denormals = limits.float_denormals,
    };
    memcpy(d->max_item_sizes, limits.max_item_sizes, sizeof d->max_item_sizes);
    read_texts(f, d);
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
