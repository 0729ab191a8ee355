#include "check/target.h"

#include "check/wire.h"
#include "lang/options.h"

#define UNSAFE "-cl-unsafe-math-optimizations -cl-fast-relaxed-math"

static uint32_t freedom_of_device(uint32_t config, bool embedded)
{
    if (!config)
        return 0;
    return (config & FLOAT_ROUND_TO_NEAREST ? 0 : FLOAT_TRUNCATES) |
           (config & FLOAT_INF_NAN ? 0 : FLOAT_FINITE) | (embedded ? FLOAT_EMBEDDED : 0);
}

struct target target_of_driver(const struct driver *d, const struct execution *e)
{
    const struct capabilities *has = &d->capabilities;
    const bool doubles_flush = has->double_config && !(has->double_config & FLOAT_DENORMALS);
    return (struct target){
        .freedom = { freedom_of_device(has->half_config, has->embedded),
                     freedom_of_device(has->single_config, has->embedded),
                     freedom_of_device(has->double_config, has->embedded) |
                         (doubles_flush ? FLOAT_FLUSHES : 0) },
        .keeps_denormals = has->single_config & FLOAT_DENORMALS,
        .narrow_addresses = has->address_bits == 32,
        .before_2_0 = driver_version_in(d->device_version) < 20,
        .execution = e,
    };
}

void target_freedom(const struct target *t, const char *options, uint32_t ret[static 3])
{
    static const struct {
        const char *options;
        uint32_t freedom;
    } allowed[] = {
        { "-cl-denorms-are-zero " UNSAFE, FLOAT_FLUSHES },
        { "-cl-finite-math-only -cl-fast-relaxed-math", FLOAT_FINITE },
        { "-cl-no-signed-zeros " UNSAFE, FLOAT_NO_SIGN },
        { "-cl-mad-enable " UNSAFE, FLOAT_ROUGH_MAD },
        { UNSAFE, FLOAT_UNSAFE },
        { "-cl-fp32-correctly-rounded-divide-sqrt", FLOAT_EXACT_DIVIDE },
    };
    uint32_t all = 0;
    for (size_t i = 0; i < ARRAY_SIZE(allowed); i++)
        all |= options_name(options, allowed[i].options) ? allowed[i].freedom : 0;
    all |= all & FLOAT_UNSAFE && t->before_2_0 ? FLOAT_UNBOUNDED : 0;
    /* Arithmetic on half may flush wherever it is done, and no device is held to more. */
    ret[0] = t->freedom[0] | all | FLOAT_FLUSHES;
    ret[1] = t->freedom[1] | all | (t->keeps_denormals ? 0 : FLOAT_FLUSHES);
    ret[2] = t->freedom[2] | all;
}

uint32_t target_sub_group_size(const struct target *t, size_t launch)
{
    return t->execution && launch < t->execution->n_launches
               ? t->execution->launches[launch].sub_group_size
               : 0;
}
