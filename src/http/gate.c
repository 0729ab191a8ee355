/*
 * The Host check is against DNS rebinding, by which any web page could read a server on loopback.
 * That attack needs a name of the attacker's, so addresses are safe, and the port does not matter.
 */
#include "http/gate.h"

#include <ctype.h>
#include <limits.h>
#include <openssl/crypto.h>
#include <strings.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/secret.h"

enum { TOKEN_MIN_LENGTH = 16 };

void http_config_clear(struct http_config *config)
{
    free(config->listen);
    free(config->secret_file);
    free(config->credential);
    strings_free(&config->hosts);
}

void gate_free(struct gate *gate)
{
    if (!gate)
        return;
    free(gate->listen);
    free(gate->token);
    strings_free(&gate->hosts);
    free(gate);
}

static bool is_good_token(const char *token)
{
    for (const char *c = token; *c; c++)
        if (!isgraph((unsigned char)*c))
            return false;
    return strlen(token) >= TOKEN_MIN_LENGTH;
}

static int read_token(struct gate *gate, const struct http_config *config, struct error *error)
{
    if (config->secret_file && config->credential)
        return FAIL(error, EINVAL, "[http] has both secret_file and credential");
    const int r = secret_read(config->secret_file, config->credential, &gate->token, error);
    if (r < 0)
        return FAIL(error, -r, "the dashboard's token: %s", error->message);
    if (gate->token && !is_good_token(gate->token))
        return FAIL(error, EINVAL,
                    "%s must hold one word of at least %d characters; `openssl rand -hex 24` makes"
                    " a token",
                    config->secret_file ? config->secret_file : config->credential,
                    TOKEN_MIN_LENGTH);
    if (!gate->token && !address_is_loopback(&gate->address))
        return FAIL(error, EINVAL,
                    "other machines can reach %s, so it needs a token: set secret_file in [http]",
                    config->listen);
    return 0;
}

static void add_own_names(struct strings *hosts)
{
    char name[HOST_NAME_MAX + 1] = "";
    if (gethostname(name, sizeof name - 1) < 0)
        return; /* the configuration can still give them */
    strings_add(hosts, name);
    strings_take(hosts, xmemdup(name, strcspn(name, ".")));
}

int gate_open(const struct http_config *config, struct gate **ret, struct error *error)
{
    AUTO(gate_freep) struct gate *gate = xcalloc(1, sizeof *gate);
    gate->listen = xstrdup(config->listen);
    int r = address_parse(config->listen, &gate->address, error);
    if (r >= 0)
        r = read_token(gate, config, error);
    if (r < 0)
        return r;
    for (size_t i = 0; i < config->hosts.count; i++) {
        const char *host = config->hosts.items[i];
        strings_take(&gate->hosts, xmemdup(host, address_host_length(host)));
    }
    if (!address_is_loopback(&gate->address))
        add_own_names(&gate->hosts);
    *ret = MOVE(gate);
    return 0;
}

bool gate_equal(const struct gate *a, const struct gate *b)
{
    AUTO_FREE char *a_hosts = strings_join(&a->hosts, " ");
    AUTO_FREE char *b_hosts = strings_join(&b->hosts, " ");
    return str_eq(a->listen, b->listen) && str_eq(a->token, b->token) && str_eq(a_hosts, b_hosts);
}

bool gate_knows_host(const struct gate *gate, const char *header)
{
    const size_t length = address_host_length(header);
    uint64_t port;
    if (header[length] &&
        (header[length] != ':' || str_to_u64(header + length + 1, UINT16_MAX, &port) < 0))
        return false;
    AUTO_FREE char *host = xmemdup(header, length);
    for (size_t i = 0; i < gate->hosts.count; i++)
        if (strcasecmp(host, gate->hosts.items[i]) == 0)
            return true;
    union address address;
    return address_parse_host(host, &address) &&
           (address_is_loopback(&address) || !address_is_loopback(&gate->address));
}

/* Hashes have one length, so the time taken tells nothing about the token, not even its length. */
bool gate_takes_token(const struct gate *gate, const char *offered)
{
    if (!gate->token || !offered)
        return !gate->token;
    const struct digest ours = digest_of(gate->token, strlen(gate->token));
    const struct digest theirs = digest_of(offered, strlen(offered));
    return CRYPTO_memcmp(ours.hex, theirs.hex, sizeof ours.hex) == 0;
}
