#include "driver/worker/inside.h"

#include <dlfcn.h>
#include <glob.h>

#include "base/file.h"
#include "base/frame.h"
#include "driver/job.h"
#include "driver/worker/libraries.h"

void inside_set_llvm_options(const char *options)
{
    typedef void parse_fn(int, const char *const *, const char *);
    if (!*options)
        return;
    AUTO_STRINGS argv = { 0 };
    AUTO_STRINGS loaded = { 0 };
    strings_add(&argv, WORKER_PROGRAM);
    strings_split(&argv, options, " ");
    libraries_list(&loaded);
    for (size_t i = 0; i < loaded.count; i++) {
        const char *name = path_base(loaded.items[i]);
        const bool is_llvm = str_starts(name, "libLLVM-") || str_starts(name, "libLLVM.");
        void *llvm = is_llvm ? dlopen(loaded.items[i], RTLD_LAZY | RTLD_NOLOAD) : NULL;
        parse_fn *parse = llvm ? (parse_fn *)dlsym(llvm, "LLVMParseCommandLineOptions") : NULL;
        if (parse)
            parse((int)argv.count, (const char *const *)argv.items, "");
    }
}

static void put_binary(const struct program *p, struct buf *reply)
{
    size_t size = 0;
    if (TRY(clGetProgramInfo, p->built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) < 0 ||
        size > WIRE_MAX_CODE)
        size = 0;
    AUTO_FREE uint8_t *code = xcalloc(size + 1, 1);
    if (size > 0 &&
        TRY(clGetProgramInfo, p->built, CL_PROGRAM_BINARIES, sizeof code, (void *)&code, NULL) < 0)
        size = 0;
    frame_put_bytes(reply, code, size);
}

static void put_listing(struct buf *reply)
{
    AUTO_BUF text = { 0 };
    glob_t found;
    if (glob("*.s", 0, NULL, &found) == 0 &&
        file_read(found.gl_pathv[0], WIRE_MAX_CODE, &text, NULL) < 0)
        buf_truncate(&text, 0);
    globfree(&found);
    frame_put_bytes(reply, buf_text(&text), text.length);
}

void inside_put_code(const struct program *p, struct buf *reply)
{
    if (p->job.code == CODE_LISTING)
        put_listing(reply);
    else
        put_binary(p, reply);
}
