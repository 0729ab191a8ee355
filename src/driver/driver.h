/* A driver: one device of one OpenCL platform, under a short name. */
#pragma once

#include "base/json.h"
#include "case/case.h"
#include "driver/capabilities.h"

/* No driver has this name. Its section can turn the checker off. */
#define CHECKER_NAME "checker"

/* A [driver NAME] section. */
struct driver_config {
    char *name;
    char *icd;               /* a library's path, its soname or an .icd file; NULL: as discovered */
    char *device;            /* part of the device's name, or its index; NULL: the first */
    struct strings env;      /* NAME=VALUE */
    struct strings switches; /* NAME=VALUE settings to try on each bug, beside the known ones */
    bool disabled;
};

/* The [release DRIVER NAME] sections of all drivers, each one's oldest first. */
struct releases {
    struct release_config {
        char *driver; /* a driver's name, or that of its family */
        struct driver_config section;
    } * items;
    size_t count;
};

struct driver {
    char *name;
    char *platform, *device;
    char *version; /* the driver's own version string */
    char *platform_version, *device_version;
    char *llvm_version; /* may be NULL */
    /* Drivers that share a compiler stack have the same one, and one vote: "pocl", "mesa". */
    char *stack;
    char *library;            /* the ICD's resolved path */
    struct strings libraries; /* "PATH BUILD-ID" for each library that it loads */
    struct digest build;      /* of the version strings and build ids: names the driver build */
    struct strings switches;  /* options and NAME=VALUE settings that change how it compiles */
    bool hardware;            /* not a CPU device or a simulator */
    uint32_t clc_version; /* 12 is 1.2: the lowest of the language, device and platform versions */
    char *platform_extensions;
    struct capabilities capabilities;
    struct strings env; /* NAME=VALUE: what shows its device, and what its section sets */
};

void driver_free(struct driver *d);
/* The first version number in `text`: 12 for "OpenCL C 1.2 PoCL". 0 if there is none. */
uint32_t driver_version_in(const char *text);

/* False if either is NULL. */
bool drivers_share_stack(const struct driver *a, const struct driver *b);

/* Why the driver cannot take the case, by its header's demands; NULL if it can. Caller frees. */
char *driver_refusal(const struct driver *d, const struct kernel_case *c);
/* The same for launches whose groups are not all whole. */
char *driver_refuse_uneven_groups(const struct driver *d, const struct kernel_case *c);
/* Whether it refuses the case's language, and may run it in another form as a reference. */
bool driver_has_detour(const struct driver *d, const struct kernel_case *c);
/* Whether its compiler says, in words of its own, that the kernel needs more than the device has.
 */
bool driver_log_names_a_limit(const struct driver *d, const char *build_log);
/* The longest that it may rightly take over so many of the checker's steps. */
uint64_t driver_slowest_ms(const struct driver *d, uint64_t steps);
/* Whether it interprets kernels, and so is too slow for a large launch. */
bool driver_interprets(const struct driver *d);
/* The language version: that of -cl-std, else the driver's, lowered to the case's maximum. */
uint32_t driver_language(const struct driver *d, const struct kernel_case *c);
/* Those that it builds the case with. Caller frees. */
char *driver_options(const struct driver *d, const struct kernel_case *c);
/*
 * {"name", "platform", "device", "version", "platform_version", "device_version", "llvm", "stack",
 *  "spirv", "hardware", "library", "build", "env"}
 */
json_t *driver_json(const struct driver *d);
