#include "fuzz/corpus.h"

#include <math.h>
#include <pthread.h>

#include "store/fuzzing.h"

/* A case that has wasted this much is picked half as often. */
#define HALVING_MS 1500.0

struct entry {
    int64_t id; /* first, for by_id */
    bool is_reduced;
    double wasted_ms; /* infinite once it is dropped */
};

struct corpus {
    pthread_mutex_t lock;
    struct entry *entries; /* by id */
    size_t count;
};

struct corpus *corpus_new(void)
{
    struct corpus *corpus = xcalloc(1, sizeof *corpus);
    pthread_mutex_init(&corpus->lock, NULL);
    return corpus;
}

void corpus_free(struct corpus *corpus)
{
    if (!corpus)
        return;
    pthread_mutex_destroy(&corpus->lock);
    free(corpus->entries);
    free(corpus);
}

static int by_id(const void *a, const void *b)
{
    const struct entry *x = a, *y = b;
    return (x->id > y->id) - (x->id < y->id);
}

static struct entry *find(const struct corpus *corpus, int64_t id)
{
    const struct entry key = { .id = id };
    return corpus->count ? bsearch(&key, corpus->entries, corpus->count, sizeof key, by_id) : NULL;
}

int corpus_refresh(struct corpus *corpus, struct store *store, const struct ids *files,
                   struct error *error)
{
    json_auto_t *rows = NULL;
    const int r = fuzzing_corpus(store, files, &rows, error);
    if (r < 0)
        return r;
    const size_t count = json_array_size(rows);
    struct entry *entries = xcalloc(count + 1, sizeof *entries);
    pthread_mutex_lock(&corpus->lock);
    for (size_t i = 0; i < count; i++) {
        const json_t *row = json_array_get(rows, i);
        const int64_t id = json_get_integer(row, "id");
        const struct entry *old = find(corpus, id);
        entries[i] =
            (struct entry){ id, json_get_integer(row, "reduced") != 0, old ? old->wasted_ms : 0 };
    }
    free(corpus->entries);
    corpus->entries = entries;
    corpus->count = count;
    pthread_mutex_unlock(&corpus->lock);
    return 0;
}

int64_t corpus_pick(struct corpus *corpus, struct random *dice)
{
    int64_t picked = 0;
    double total = 0;
    pthread_mutex_lock(&corpus->lock);
    for (size_t i = 0; i < corpus->count; i++) {
        const double weight = 1 / (1 + corpus->entries[i].wasted_ms / HALVING_MS);
        total += weight;
        if ((double)random_below(dice, UINT32_MAX) * total < weight * UINT32_MAX)
            picked = corpus->entries[i].id;
    }
    pthread_mutex_unlock(&corpus->lock);
    return picked;
}

int64_t corpus_written_after(struct corpus *corpus, int64_t after)
{
    int64_t id = 0;
    pthread_mutex_lock(&corpus->lock);
    for (size_t i = 0; !id && i < corpus->count; i++)
        if (corpus->entries[i].id > after && !corpus->entries[i].is_reduced)
            id = corpus->entries[i].id;
    pthread_mutex_unlock(&corpus->lock);
    return id;
}

static void add_waste(struct corpus *corpus, int64_t id, double ms)
{
    pthread_mutex_lock(&corpus->lock);
    struct entry *entry = find(corpus, id);
    if (entry)
        entry->wasted_ms += ms;
    pthread_mutex_unlock(&corpus->lock);
}

void corpus_charge(struct corpus *corpus, int64_t id, uint64_t wasted_ms)
{
    add_waste(corpus, id, (double)wasted_ms);
}

void corpus_drop(struct corpus *corpus, int64_t id)
{
    add_waste(corpus, id, INFINITY);
}
