#include "blame/versions.h"

int versions_find(const struct subject *s, json_t **ret, struct error *error)
{
    (void)s;
    (void)error;
    *ret = json_pack("{sn sn sn sn}", "first_bad", "last_good", "last_bad", "first_fixed");
    return 0;
}
