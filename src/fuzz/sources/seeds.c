/* The generator's kernels, each stored as what makes it again. */
#include "fuzz/sources/generator/demands.h"
#include "fuzz/sources/generator/generate.h"
#include "fuzz/sources/source.h"
#include "store/fuzzing.h"

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    (void)error;
    struct recipe recipe = { request->seed, generate_features(request->seed), 1 };
    recipe.features = demands_fit(recipe.features, request->takers, request->n_takers);
    *ret = (struct source_case){ .c = generate_case(&recipe),
                                 .seed = recipe.seed,
                                 .features = recipe.features };
    return 1;
}

static int store_seed(struct store *store, struct source_case *drawn, struct error *error)
{
    AUTO_FREE char *switches = features_text(drawn->features);
    return fuzzing_record(store, drawn->c, drawn->seed, switches, &drawn->record, error);
}

const struct source source_seeds = { .name = "generator", .next = next, .store = store_seed };
