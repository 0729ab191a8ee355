#include "blame/frames.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "culprit/signature.h"
#include "driver/stacks/list.h"

static const struct landmark common[] = {
    { "clang::", STAGE_FRONT_END, false },
    { "Vectoriz", STAGE_VECTORISER, false },
    { "vectoriz", STAGE_VECTORISER, false },
    { "llvm::SelectionDAG", STAGE_BACK_END, false },
    { "llvm::MachineFunctionPass", STAGE_BACK_END, false },
    { "runOnMachineFunction", STAGE_BACK_END, false },
};

static const struct landmark *find_in(const struct landmark *marks, size_t count, const char *name)
{
    for (size_t i = 0; name && i < count; i++)
        if (marks[i].text && strstr(name, marks[i].text))
            return &marks[i];
    return NULL;
}

static const struct landmark *landmark_in(const struct driver *d, const char *name)
{
    const struct compiler *compiler = compiler_of(d->stack);
    return find_in(compiler->landmarks, ARRAY_SIZE(compiler->landmarks), name)
               ?: find_in(common, ARRAY_SIZE(common), name);
}

const char *frames_stage_of(const struct driver *d, const char *name)
{
    const struct landmark *mark = landmark_in(d, name);
    return mark ? mark->stage : NULL;
}

/* Its separate debug file if that is installed, else the library; NULL if the driver has none. */
static char *symbol_file(const struct driver *d, const char *module, bool *ret_separate)
{
    for (size_t i = 0; i < d->libraries.count; i++) {
        const char *line = d->libraries.items[i], *id = strrchr(line, ' ') + 1;
        AUTO_FREE char *path = xmemdup(line, (size_t)(id - 1 - line));
        if (!str_starts(path_base(path), module) || strlen(id) < 3)
            continue;
        AUTO_FREE char *debug = xasprintf("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
        *ret_separate = access(debug, R_OK) == 0;
        return *ret_separate ? MOVE(debug) : MOVE(path);
    }
    return NULL;
}

/* Without debug information addr2line names the nearest exported function, and gives no line. */
static void name_frames_of(const struct driver *d, const struct execution *e, const char *module,
                           char **names)
{
    bool separate = false;
    AUTO_FREE char *file = symbol_file(d, module, &separate);
    if (!file)
        return;
    AUTO_STRINGS argv = { 0 };
    strings_split(&argv, "addr2line --functions --demangle --exe", " ");
    strings_add(&argv, file);
    for (size_t i = 0; i < e->n_frames; i++)
        if (str_eq(e->frames[i].module, module))
            strings_take(&argv, xasprintf("%#" PRIx64, e->frames[i].offset));
    AUTO_BUF out = { 0 };
    AUTO_STRINGS lines = { 0 };
    if (process_run(&(const struct process){ (const char *const *)argv.items, .out = &out },
                    NULL) == 0)
        strings_split(&lines, buf_text(&out), "\n");
    for (size_t i = 0, at = 0; i < e->n_frames && at + 1 < lines.count; i++) {
        if (!str_eq(e->frames[i].module, module))
            continue;
        const char *function = lines.items[at++], *place = lines.items[at++];
        if (!names[i] && !str_eq(function, "??") && (separate || !str_starts(place, "??")))
            names[i] = signature_function(function);
    }
}

/* One for each frame, or NULL. */
static char **name_frames(const struct driver *d, const struct execution *e)
{
    char **names = xcalloc(e->n_frames + 1, sizeof *names);
    for (size_t i = 0; i < e->n_frames; i++)
        names[i] = e->frames[i].function ? signature_function(e->frames[i].function) : NULL;
    AUTO_STRINGS asked = { 0 };
    for (size_t i = 0; i < e->n_frames; i++) {
        const char *module = e->frames[i].module;
        if (!names[i] && module && !frame_is_bystander(&e->frames[i]) &&
            !strings_has(&asked, module)) {
            strings_add(&asked, module);
            name_frames_of(d, e, module, names);
        }
    }
    return names;
}

/* "SimplifyCFGPass" for llvm::SimplifyCFGPass::run. NULL for what only runs other passes. */
static char *pass_running_in(const char *function)
{
    static const char *const carriers[] = { "Manager", "Adaptor",   "Model",
                                            "Wrapper", "Analysis",  "MachineFunctionPass",
                                            "clang::", "oclgrind::" };
    const char *method = strrchr(function, ':');
    if (!method || method < function + 2 ||
        !str_has_word("run runOnFunction runOnModule runOnLoop runOnSCC runOnMachineFunction",
                      method + 1))
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(carriers); i++)
        if (strstr(function, carriers[i]))
            return NULL;
    const char *start = method - 1;
    while (start > function && start[-1] != ':')
        start--;
    return xmemdup(start, (size_t)(method - 1 - start));
}

/* For what a pass manager has called. Beside a shared LLVM, a driver has only its own passes. */
static bool is_own_pass(const struct driver *d, const struct stack_frame *f)
{
    const struct compiler *compiler = compiler_of(d->stack);
    return compiler->shares_llvm && compiler->splits_at_barriers && f->module && d->library &&
           str_starts(path_base(d->library), f->module);
}

/* The innermost pass, and the innermost landmark that is not far outside it. */
static void read_frames(const struct driver *d, const struct execution *e, char *const *names,
                        struct culprit *c)
{
    for (size_t i = 0; i < e->n_frames && !c->pass; i++) {
        const struct landmark *mark =
            landmark_in(d, names[i]) ?: landmark_in(d, e->frames[i].module);
        /* clang runs LLVM's passes too, and those that are not exported have no name. */
        const bool in_manager = names[i] && strstr(names[i], "PassManager");
        if (names[i])
            c->pass = mark && mark->is_pass ? xstrdup(names[i]) : pass_running_in(names[i]);
        if (c->pass || (!c->stage && (mark || in_manager)))
            culprit_note(c, "It %s inside %s.", e->outcome == OUTCOME_HANG ? "hangs" : "crashes",
                         names[i] ? names[i] : e->frames[i].module);
        if (!c->stage && (mark || c->pass || in_manager))
            c->stage = mark                                         ? mark->stage
                       : i > 0 && is_own_pass(d, &e->frames[i - 1]) ? STAGE_WORK_GROUP
                                                                    : STAGE_OPTIMISER;
    }
}

bool frames_blame(const struct driver *d, const struct execution *e, struct culprit *c)
{
    char **names = name_frames(d, e);
    size_t top = 0;
    while (top < e->n_frames && frame_is_bystander(&e->frames[top]))
        top++;
    if (names[top] && !e->frames[top].function)
        culprit_note(c, "By the debug symbols, the innermost function is %s.", names[top]);
    read_frames(d, e, names, c);
    for (size_t i = 0; i < e->n_frames; i++)
        free(names[i]);
    free((void *)names);
    return c->stage != NULL;
}
