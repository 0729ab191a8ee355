/* What the readers of all formats share: a position for messages, words, and the limits on data. */
#pragma once

#include "case/case.h"

#define BLANKS " \t\n\r\f\v"
#define NO_BINARIES "a program binary cannot be checked or reduced; give its source or SPIR-V"

struct reader {
    const char *path;
    uint32_t line;
    struct strings *files; /* those that it has opened; NULL if it may open none */
    uint64_t seed;         /* for `random` */
    size_t data_bytes;     /* taken so far by contents */
    struct error *error;
};

/* Describes a failure at the reader's file and line. */
void reader_complain(const struct reader *r, const char *format, ...) PRINTF(2, 3);
#define REFUSE(r, ...) (reader_complain((r), __VA_ARGS__), -EINVAL)

/* Refuses an empty buffer, and one above the limit. */
int reader_check_size(const struct reader *r, const struct data *d);
/* Counts `size` bytes against the limit for the whole case. */
int reader_charge(struct reader *r, size_t size);
/* Gives `d` zeroed contents, within both limits. */
int reader_allot(struct reader *r, struct data *d);
/* As text_read, but a SPIR-V module gives its assembly. */
int reader_read_text(const char *path, size_t limit, char **ret, struct error *error);
/* Makes a file that the case names its source. */
int reader_load_source(const struct reader *r, const char *name, struct kernel_case *c);
/* Gives `d` the bytes of a file that the case names. A count of 0 is taken from the file's size. */
int reader_load_data(struct reader *r, const char *name, struct data *d);

/* In these, `word` may be NULL for a missing one, and `what` names it in the message. */
int reader_number(const struct reader *r, const char *word, const char *what, uint64_t max,
                  uint64_t *ret);
int reader_index(const struct reader *r, const char *word, uint32_t *ret);
int reader_bool(const struct reader *r, const char *word, const char *what, bool *ret);
int reader_scalar(const struct reader *r, const char *word, enum scalar s, uint8_t *ret_bytes);
int reader_type(const struct reader *r, const char *word, struct value_type *ret);

/* A text cut into words, which are taken from the front. */
struct words {
    char *text;
    const char **items;
    size_t count, at;
};

void words_split(const char *text, const char *separators, struct words *ret);
void words_free(struct words *w);
#define AUTO_WORDS AUTO(words_free) struct words

/* These give NULL at the end. */
const char *words_peek(const struct words *w);
const char *words_next(struct words *w);
/* Takes the next word if it is `word`, in either case of letter. */
bool words_accept(struct words *w, const char *word);
/* Refuses any word that is left. */
int words_end(const struct words *w, const struct reader *r);
