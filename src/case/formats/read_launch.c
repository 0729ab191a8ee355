/*
 * Lines may come in any order, yet some speak of what others define. So each key belongs to a
 * stage, and a section is read once for each stage.
 */
#include "case/formats/read_launch.h"

#include "case/formats/read_arg.h"
#include "case/formats/read_extension.h"

enum stage {
    STAGE_SETTINGS,
    STAGE_INPUTS,
    STAGE_EXPECTATIONS,
    STAGE_LOCALS,
    STAGE_CARRY_OVER, /* has no keys */
    STAGE_FILES,
    STAGE_ALIASES,
    STAGE_OUTPUTS,
    STAGE_TYPES,
    STAGE_DETAILS,
    STAGE_COUNT,
};

enum place {
    ANYWHERE,
    TEST_ONLY,
    EXTENSION_ONLY,
};

static int read_kernel_name(struct reader *r, const char *value, struct launch *l)
{
    if (strpbrk(value, BLANKS) || strpbrk(value, "\"'*/\\#") || !*value)
        return REFUSE(r, "'%.40s' is not the name of a kernel", value);
    free(l->kernel);
    l->kernel = xstrdup(value);
    return 0;
}

static int read_expect_fail(struct reader *r, const char *value, struct launch *l)
{
    return reader_bool(r, value, "expect_test_fail", &l->expect_fail);
}

static int read_misguessed(struct reader *r, const char *value, struct launch *l)
{
    return reader_bool(r, value, "misguessed", &l->misguessed);
}

static int read_dimensions(struct reader *r, const char *value, struct launch *l)
{
    if (!str_has_word("1 2 3", value))
        return REFUSE(r, "dimensions must be 1, 2 or 3, not '%.40s'", value);
    l->dimensions = (uint32_t)(*value - '0');
    return 0;
}

/* sizes = NUMBER NUMBER NUMBER | "NULL". Without `ret_given`, NULL is refused. */
static int read_sizes(const struct reader *r, const char *value, const char *key, uint64_t sizes[3],
                      bool *ret_given)
{
    AUTO_WORDS w = { 0 };
    words_split(value, BLANKS, &w);
    if (ret_given) {
        *ret_given = !words_accept(&w, "null");
        if (!*ret_given)
            return words_end(&w, r);
    }
    if (w.count != 3)
        return REFUSE(r, "%s needs three numbers, with 0 for unused dimensions, as in '64 0 0'",
                      key);
    for (size_t i = 0; i < 3; i++)
        if (reader_number(r, words_next(&w), key, INT64_MAX, &sizes[i]) < 0)
            return -EINVAL;
    return 0;
}

static int read_global_size(struct reader *r, const char *value, struct launch *l)
{
    return read_sizes(r, value, "global_size", l->global, NULL);
}

static int read_local_size(struct reader *r, const char *value, struct launch *l)
{
    return read_sizes(r, value, "local_size", l->local, &l->has_local);
}

static int read_global_offset(struct reader *r, const char *value, struct launch *l)
{
    return read_sizes(r, value, "global_offset", l->offset, &l->has_offset);
}

static int read_seed(struct reader *r, const char *value, struct launch *l)
{
    (void)l;
    AUTO_FREE char *word = xmemdup(value, strcspn(value, "#"));
    return reader_number(r, str_trim(word), "the seed", UINT64_MAX, &r->seed);
}

static const struct launch_key {
    const char *spellings;
    enum place place;
    enum stage stage;
    int (*read)(struct reader *r, const char *value, struct launch *l);
} keys[] = {
    { "kernel_name", ANYWHERE, STAGE_SETTINGS, read_kernel_name },
    { "expect_test_fail", ANYWHERE, STAGE_SETTINGS, read_expect_fail },
    { "dimensions", ANYWHERE, STAGE_SETTINGS, read_dimensions },
    { "global_size", ANYWHERE, STAGE_SETTINGS, read_global_size },
    { "local_size", ANYWHERE, STAGE_SETTINGS, read_local_size },
    { "global_offset", ANYWHERE, STAGE_SETTINGS, read_global_offset },
    { "arg_in", TEST_ONLY, STAGE_INPUTS, read_arg_in },
    { "arg_out", TEST_ONLY, STAGE_EXPECTATIONS, read_arg_out },
    { "misguessed", EXTENSION_ONLY, STAGE_SETTINGS, read_misguessed },
    { "seed random_seed", EXTENSION_ONLY, STAGE_SETTINGS, read_seed },
    { "expect_stdout expected_stdout stdout expect_printf expect_output", EXTENSION_ONLY,
      STAGE_SETTINGS, extension_expect_stdout },
    { "local local_memory local_mem local_arg local_bytes", EXTENSION_ONLY, STAGE_LOCALS,
      extension_local },
    { "file data data_file input_file contents", EXTENSION_ONLY, STAGE_FILES, extension_file },
    { "random", EXTENSION_ONLY, STAGE_FILES, extension_random },
    { "expect_file expected_file", EXTENSION_ONLY, STAGE_FILES, extension_expect_file },
    { "alias sub_buffer subbuffer", EXTENSION_ONLY, STAGE_ALIASES, extension_alias },
    { "compare compared compare_output compare_outputs", EXTENSION_ONLY, STAGE_OUTPUTS,
      extension_compare },
    { "type", EXTENSION_ONLY, STAGE_TYPES, extension_type },
    { "tolerance abs_tolerance absolute_tolerance tolerance_abs atol", EXTENSION_ONLY,
      STAGE_DETAILS, extension_tolerance },
    { "read_only readonly ro", EXTENSION_ONLY, STAGE_DETAILS, extension_read_only },
    { "write_only writeonly wo", EXTENSION_ONLY, STAGE_DETAILS, extension_write_only },
    { "layout padding struct", EXTENSION_ONLY, STAGE_DETAILS, extension_layout },
    { "uninitialised uninitialized noinit", EXTENSION_ONLY, STAGE_DETAILS,
      extension_uninitialised },
};

static const struct launch_key *find_key(const struct entry *e)
{
    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        if ((e->extension || keys[i].place != EXTENSION_ONLY) &&
            str_has_word(keys[i].spellings, e->key))
            return &keys[i];
    return NULL;
}

bool is_launch_key(const struct entry *e, bool in_config)
{
    const struct launch_key *key = find_key(e);
    return key && !(in_config && key->place == TEST_ONLY);
}

static int read_stage(struct reader *r, const struct section *s, enum stage stage, struct launch *l)
{
    for (size_t i = 0; i < s->n_entries; i++) {
        const struct launch_key *key = find_key(&s->entries[i]);
        r->line = s->entries[i].line;
        if (key && key->stage == stage && key->read(r, s->entries[i].value, l) < 0)
            return -EINVAL;
    }
    return 0;
}

int launch_settle_geometry(const struct reader *r, struct launch *l)
{
    uint64_t items = 1;
    for (uint32_t d = 0; d < 3; d++) {
        const bool used = d < l->dimensions;
        l->global[d] = used ? l->global[d] : 1;
        l->local[d] = used && l->has_local ? l->local[d] : 1;
        l->offset[d] = used && l->has_offset ? l->offset[d] : 0;
        if (l->global[d] == 0 || l->local[d] == 0)
            return REFUSE(r, "the %s size is 0 in dimension %u of %u",
                          l->global[d] == 0 ? "global" : "local", d + 1, l->dimensions);
        if (MAX(l->global[d], MAX(l->local[d], l->offset[d])) > INT64_MAX)
            return REFUSE(r, "a size or an offset does not fit in 63 bits");
        if (__builtin_mul_overflow(items, l->global[d], &items))
            return REFUSE(r, "the number of work-items does not fit in 64 bits");
    }
    return 0;
}

/* The kernel of [config] is one object for all launches, so it keeps its arguments. */
static int carry_over(struct reader *r, const struct launch *from, struct launch *to)
{
    for (size_t i = 0; i < from->n_args; i++) {
        struct arg input = from->args[i];
        if (launch_arg(to, input.index) || input.kind == ARG_ALIAS)
            continue;
        if (reader_charge(r, input.in.bytes ? input.size : 0) < 0)
            return -EINVAL;
        input.output = OUTPUT_NONE;
        input.out = (struct data){ 0 };
        input.tolerance = (struct tolerance){ 0 };
        arg_copy(launch_put_arg(to, input.index), &input);
    }
    return 0;
}

static int read_name(struct reader *r, const struct section *test, struct launch *l)
{
    const struct entry *e = section_entry(test, "name");
    if (!e)
        return 0;
    r->line = e->line;
    return entry_text(r, e, &l->name);
}

static int read_defaults(struct reader *r, const struct section *config, struct launch *l)
{
    *l = (struct launch){
        .dimensions = 1, .global = { 1, 1, 1 }, .local = { 1, 1, 1 }, .has_local = true
    };
    r->seed = 0;
    if (read_stage(r, config, STAGE_SETTINGS, l) < 0)
        return -EINVAL;
    if (l->kernel && str_has_word("null NULL", l->kernel))
        free(MOVE(l->kernel));
    return 0;
}

static int read_settings(struct reader *r, const struct header *h, const struct section *test,
                         struct launch *l)
{
    if (read_defaults(r, &h->config, l) < 0)
        return -EINVAL;
    AUTO_FREE char *default_stdout = MOVE(l->expected_stdout);
    if (read_stage(r, test, STAGE_SETTINGS, l) < 0 || read_name(r, test, l) < 0)
        return -EINVAL;
    if (!l->expected_stdout)
        l->expected_stdout = MOVE(default_stdout);
    r->line = test->line;
    if (!l->kernel)
        return REFUSE(r, "this [test] has no kernel_name, and neither has [config]");
    return launch_settle_geometry(r, l);
}

/* `before` is the last launch on the same kernel object, or NULL. */
static int read_launch(struct reader *r, const struct header *h, const struct section *test,
                       const struct launch *before, struct launch *l)
{
    if (read_settings(r, h, test, l) < 0)
        return -EINVAL;
    for (enum stage stage = STAGE_INPUTS; stage < STAGE_COUNT; stage++) {
        r->line = test->line;
        if (stage == STAGE_CARRY_OVER && before && carry_over(r, before, l) < 0)
            return -EINVAL;
        if (read_stage(r, &h->config, stage, l) < 0 || read_stage(r, test, stage, l) < 0)
            return -EINVAL;
    }
    return 0;
}

int read_launches(struct reader *r, const struct header *h, struct kernel_case *c)
{
    /* Even with no [test], a mistake in [config] is worth a message. */
    AUTO(launch_clear) struct launch defaults = { 0 };
    if (read_defaults(r, &h->config, &defaults) < 0)
        return -EINVAL;

    size_t last_shared = SIZE_MAX;
    for (size_t i = 0; i < h->n_tests; i++) {
        const bool shares = !section_entry(&h->tests[i], "kernel_name");
        struct launch *l = PUSH(c->launches, c->n_launches);
        const struct launch *before = shares && last_shared < i ? &c->launches[last_shared] : NULL;
        if (read_launch(r, h, &h->tests[i], before, l) < 0)
            return -EINVAL;
        last_shared = shares ? i : last_shared;
    }
    return 0;
}
