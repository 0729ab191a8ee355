/*
 * Build options come from cases, which anyone may have written, and clang has options that read,
 * write and load files. So its arguments are written afresh from the options that OpenCL defines.
 */
#include "lang/clang_options.h"

#include <ctype.h>

#include "base/buf.h"
#include "lang/options.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char fixed_arguments[] =
    "-x cl -nostdinc -cl-no-stdinc -Xclang -finclude-default-header -ferror-limit=0 "
    "-fno-spell-checking";

/* Clang has these off. A driver's -Werror does not see them, so neither does ours. */
static const char extra_warnings[] = "uninitialized sometimes-uninitialized infinite-recursion";

static const char usual_warnings[] =
    "unsequenced return-type return-stack-address integer-overflow division-by-zero array-bounds "
    "implicit-int implicit-function-declaration int-conversion incompatible-pointer-types format "
    "literal-conversion";

/* Errors since clang 15 and 16, which drivers on older ones take with a warning. */
static const char promoted_warnings[] = "implicit-int int-conversion";

/* They change types or macros. */
static const char passed_options[] =
    "-Werror -cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only";

static void add_macro(struct clang_options *o, char letter, const char *text)
{
    if (strspn(text, NAME_CHARACTERS) == 0 || isdigit((unsigned char)*text)) {
        strings_take(&o->errors, xasprintf("build option -%c needs a macro's name", letter));
        return;
    }
    strings_take(&o->arguments, xasprintf("-%c%s", letter, text));
    const int name = (int)strcspn(text, "=");
    const char *value = text[name] ? text + name + 1 : "1";
    strings_take(&o->macros, letter == 'U' ? xasprintf("#undef %s", text)
                                           : xasprintf("#define %.*s %s", name, text, value));
}

static void read_version(struct clang_options *o, const char *name, uint32_t *version)
{
    o->cxx = language_is_cxx(name);
    if (str_has_word("CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 cl1.0 cl1.1 cl1.2 cl2.0 cl3.0", name))
        *version = (uint32_t)(name[2] - '0') * 10 + (uint32_t)(name[4] - '0');
    else if (o->cxx)
        *version = str_ends(name, "2021") ? 30 : 20;
    else
        strings_take(&o->errors, xasprintf("-cl-std=%s names no version of OpenCL C", name));
}

static void read_options(struct clang_options *o, const struct dialect *dialect, uint32_t *version)
{
    AUTO_STRINGS options = { 0 };
    options_split(dialect->options, &options);
    for (size_t i = 0; i < options.count; i++) {
        const char *option = options.items[i];
        const enum option_kind kind = option_kind(option);
        const bool is_cxx = str_starts(option, OPTION_LANGUAGE) &&
                            language_is_cxx(option + strlen(OPTION_LANGUAGE));
        if (dialect->lenient && !is_cxx && (kind == OPTION_WARNING || kind == OPTION_VENDOR))
            continue;
        if (kind == OPTION_MACRO) {
            AUTO_FREE char *value = option_value(option);
            add_macro(o, option[1], value);
        } else if (str_starts(option, OPTION_LANGUAGE)) {
            read_version(o, option + strlen(OPTION_LANGUAGE), version);
        } else if (kind == OPTION_VENDOR) {
            strings_take(&o->errors, xasprintf("'%s' is not an OpenCL build option", option));
        } else if (str_has_word(passed_options, option)) {
            strings_add(&o->arguments, option);
        }
    }
}

/* OpenCL C 3.0 has a feature macro beside some extensions, and clang wants both or neither. */
static void add_twin_features(const struct dialect *dialect, struct strings *names)
{
    if (strings_has(names, "cl_khr_fp64"))
        strings_add(names, "__opencl_c_fp64");
    if (dialect->no_images)
        return;
    strings_add(names, "__opencl_c_images");
    if (strings_has(names, "cl_khr_3d_image_writes"))
        strings_add(names, "__opencl_c_3d_image_writes");
}

static void add_extensions(struct clang_options *o, const struct dialect *dialect, uint32_t version)
{
    AUTO_BUF list = { 0 };
    buf_adds(&list, dialect->extensions ? "-cl-ext=-all" : "-cl-ext=+all");
    AUTO_STRINGS names = { 0 };
    strings_split(&names, dialect->extensions, " \t\n");
    if (version >= 30) {
        strings_split(&names, dialect->features, " ");
        add_twin_features(dialect, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (name[strspn(name, NAME_CHARACTERS)])
            continue;
        buf_addf(&list, ",+%s", name);
        /* Clang has macros only for the extensions that it knows. */
        if (str_starts(name, "cl_") || str_starts(name, "__opencl_c_"))
            strings_take(&o->arguments, xasprintf("-D%s=1", name));
    }
    /* For its own target, clang's header claims many that no list can take away. */
    if (dialect->extensions)
        strings_add(&o->arguments, "-U__SPIR__");
    if (dialect->no_images) {
        buf_adds(&list, ",-__opencl_c_images,-__opencl_c_read_write_images,"
                        "-__opencl_c_3d_image_writes,-cl_khr_3d_image_writes");
        strings_add(&o->arguments, "-U__IMAGE_SUPPORT__");
    }
    strings_add(&o->arguments, "-Xclang");
    strings_take(&o->arguments, buf_take(&list));
}

static void add_for_each(struct clang_options *o, const char *prefix, const char *names)
{
    AUTO_STRINGS list = { 0 };
    strings_split(&list, names, " ");
    for (size_t i = 0; i < list.count; i++)
        strings_take(&o->arguments, xasprintf("%s%s", prefix, list.items[i]));
}

/* The newest version of the language that a device of that version can have. */
static uint32_t language_version(uint32_t version)
{
    if (version >= 20)
        return version >= 30 ? 30 : 20;
    return version == 10 || version == 11 ? version : 12;
}

void clang_options_make(const struct dialect *dialect, struct clang_options *ret)
{
    struct clang_options o = { 0 };
    uint32_t version = language_version(dialect->version);
    const uint32_t device_version = MAX(version, dialect->version);
    add_for_each(&o, "", fixed_arguments);
    strings_add(&o.arguments, dialect->narrow_addresses ? "--target=spir" : "--target=spir64");
    if (!dialect->vendor_builtins)
        add_for_each(&o, "", "-Xclang -fdeclare-opencl-builtins");
    strings_add(&o.arguments, "-isystem" CLANG_HEADERS);
    add_for_each(&o, "-W", usual_warnings);
    add_for_each(&o, "-W", extra_warnings);
    read_options(&o, dialect, &version);
    add_for_each(&o, "-Wno-error=", extra_warnings);
    if (!strings_has(&o.arguments, "-Werror"))
        add_for_each(&o, "-Wno-error=", promoted_warnings);
    add_extensions(&o, dialect, version);
    strings_take(&o.arguments, o.cxx ? xasprintf("-cl-std=CLC++%s", version == 30 ? "2021" : "")
                                     : xasprintf("-cl-std=CL%u.%u", version / 10, version % 10));
    strings_take(&o.arguments, xasprintf("-D__OPENCL_VERSION__=%u0", MAX(version, device_version)));
    *ret = o;
}

void clang_options_free(struct clang_options *o)
{
    strings_free(&o->arguments);
    strings_free(&o->macros);
    strings_free(&o->errors);
}
