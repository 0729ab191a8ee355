#include "report/tracker.h"

#include <ctype.h>

#include "base/secret.h"
#include "report/url.h"

void tracker_config_clear(struct tracker_config *t)
{
    free(t->name);
    free(t->url);
    free(t->project);
    free(t->secret_file);
    free(t->credential);
    free(t->ca_file);
    strings_free(&t->drivers);
    strings_free(&t->labels);
    *t = (struct tracker_config){ 0 };
}

static int check_secret(const struct tracker_config *t, const char *secret, struct error *error)
{
    const char *name = t->secret_file ? t->secret_file : t->credential;
    /* A token goes into a header, where a second line would be another header. */
    for (const char *c = secret; t->type->forge && *c; c++)
        if (!isgraph((unsigned char)*c))
            return FAIL(error, EINVAL, "%s must hold the token and nothing else", name);
    AUTO_FREE char *origin = url_origin(secret);
    if (t->type->url_is_secret && !t->url && !origin)
        return FAIL(error, EINVAL, "%s must hold the incoming webhook's URL", name);
    return 0;
}

int tracker_read_secret(const struct tracker_config *t, char **ret, struct error *error)
{
    AUTO_FREE char *secret = NULL;
    int r = secret_read(t->secret_file, t->credential, &secret, error);
    if (r >= 0 && secret)
        r = check_secret(t, secret, error);
    if (r < 0)
        return r;
    *ret = MOVE(secret);
    return 0;
}
