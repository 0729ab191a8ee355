#include "base/secret.h"

#include <openssl/crypto.h>

#include "base/file.h"
#include "base/text.h"

enum { SECRET_LIMIT = 16 << 10 };

static int read_trimmed(const char *path, char **ret, struct error *error)
{
    AUTO_BUF text = { 0 };
    int r = file_read(path, SECRET_LIMIT, &text, error);
    /* Only what an editor has marked as text is decoded: a key may be any bytes. */
    AUTO_FREE char *decoded = NULL;
    if (r >= 0 && text_is_marked(text.data))
        r = text_read(path, SECRET_LIMIT, &decoded, error);
    else if (r >= 0 && strlen(text.data) < text.length)
        r = FAIL(error, EINVAL, "%s holds a NUL byte; write the secret as text, as in hex", path);
    const char *secret = r < 0 ? "" : str_trim(decoded ? decoded : text.data);
    if (r >= 0 && !*secret)
        r = FAIL(error, EINVAL, "%s is empty", path);
    if (r >= 0)
        *ret = xstrdup(secret);
    if (text.data)
        OPENSSL_cleanse(text.data, text.length);
    if (decoded)
        OPENSSL_cleanse(decoded, strlen(decoded));
    return r;
}

int secret_read(const char *file, const char *credential, char **ret, struct error *error)
{
    if (file)
        return read_trimmed(file, ret, error);
    if (!credential) {
        *ret = NULL;
        return 0;
    }
    const char *dir = getenv("CREDENTIALS_DIRECTORY");
    if (!dir)
        return FAIL(error, ENOENT,
                    "no credential %s: only the service has it, from LoadCredential=", credential);
    AUTO_FREE char *path = path_join(dir, credential);
    return read_trimmed(path, ret, error);
}
