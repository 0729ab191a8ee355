/* The sweep of builtins runs its packs itself, and gives only the cases that it has picked out. */
#include "fuzz/sources/source.h"
#include "fuzz/sources/builtins/screen.h"

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    const struct screen_place place = { request->store, request->helpers, request->driver,
                                        request->boot_id };
    struct screening step = { 0 };
    const int r = screen_step(request->screen, &place, request->seed, &step, error);
    *ret = (struct source_case){ .c = step.find, .screened = step.kernels };
    return r;
}

const struct source source_builtins = { .name = "builtins", .next = next, .is_finite = true };
