/* The shipped and added cases as they are. Steering needs to know their bugs. */
#include "fuzz/corpus.h"
#include "fuzz/sources/source.h"

static int next(const struct source_request *request, struct source_case *ret, struct error *error)
{
    int_fast64_t after = *request->cursor;
    int64_t id = 0;
    do
        id = corpus_written_after(request->corpus, after);
    while (id && !atomic_compare_exchange_strong(request->cursor, &after, id));
    const int r = id ? cases_get(request->store, id, &ret->c, &ret->record, error) : 0;
    return r < 0 && r != -ENOEXEC ? r : id != 0;
}

const struct source source_cases = {
    .name = "cases", .kind = SOURCE_TRIED, .next = next, .is_finite = true
};
