/* A worker's replies are distrusted. */
#include "case_support.h"

#include "driver/hello.h"
#include "driver/replies.h"

static struct arg output = { .kind = ARG_BUFFER, .size = 4, .output = OUTPUT_COMPARED };
static const struct launch launch = { .args = &output, .n_args = 1, .printed = OUTPUT_COMPARED };

static struct frame built(void)
{
    struct frame f = { .type = WIRE_BUILT };
    frame_put_text(&f.payload, "warning \xff");
    return f;
}

static struct frame launched(struct wire_result result, size_t output_size)
{
    struct frame f = { .type = WIRE_LAUNCH };
    buf_add(&f.payload, &result, sizeof result);
    frame_put_text(&f.payload, "");
    frame_put_text(&f.payload, "printed");
    frame_put_bytes(&f.payload, "12345678", output_size);
    return f;
}

static struct frame sound_launch(void)
{
    return launched((struct wire_result){ 0 }, 4);
}

static struct frame ending(int32_t signal)
{
    struct frame f = { .type = WIRE_ENDING };
    buf_add(&f.payload, &(struct child_end){ .signal = signal }, sizeof(struct child_end));
    return f;
}

static struct frame bare(uint32_t type)
{
    return (struct frame){ .type = type };
}

/* All but the last frame must be accepted. Returns NULL if that one is not. */
static struct execution *feed(struct frame *frames, size_t count)
{
    AUTO_EXECUTION *e = xcalloc(1, sizeof *e);
    struct replies replies = { .launches = &launch, .n_launches = 1, .e = e };
    int r = 0;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(r, 0);
        r = replies_accept(&replies, &frames[i]);
        frame_free(&frames[i]);
    }
    replies_finish(&replies, xstrdup(""));
    return r == 0 ? MOVE(e) : NULL;
}

#define FEED(...) \
    feed((struct frame[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct frame[]){ __VA_ARGS__ })))

static void a_sound_series_is_a_pass(void **state)
{
    (void)state;
    AUTO_EXECUTION *e = FEED(built(), sound_launch(), bare(WIRE_DONE));
    assert_int_equal(e->outcome, OUTCOME_PASS);
    assert_string_equal(e->build_log, "warning \xef\xbf\xbd");
    assert_memory_equal(e->launches[0].outputs[0].bytes, "1234", 4);
}

static void replies_out_of_turn_are_refused(void **state)
{
    (void)state;
    assert_null(FEED(sound_launch()));
    assert_null(FEED(built(), built()));
    assert_null(FEED(built(), bare(WIRE_DONE)));
    assert_null(FEED(built(), sound_launch(), sound_launch()));
    assert_null(FEED(bare(WIRE_HELLO)));
    assert_null(FEED(bare(UINT32_MAX)));
}

static void impossible_contents_are_refused(void **state)
{
    (void)state;
    assert_null(FEED(built(), launched((struct wire_result){ 0 }, 3)));
    assert_null(FEED(built(), launched((struct wire_result){ 0 }, 5)));
    assert_null(
        FEED(built(), launched((struct wire_result){ .guard_hit = 1, .guard_index = 7 }, 4)));
    assert_null(FEED(ending(-1)));
    assert_null(FEED(bare(WIRE_STACK)));
    AUTO_FRAME empty = bare(WIRE_HELLO);
    AUTO_HELLO hello = { 0 };
    frame_put_u32(&empty.payload, WIRE_VERSION);
    assert_int_equal(hello_parse(&empty, &hello), -EBADMSG);
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    AUTO_FRAME whole = sound_launch();
    for (size_t length = 0; length < whole.payload.length; length++) {
        struct frame cut = sound_launch();
        buf_truncate(&cut.payload, length);
        assert_null(FEED(built(), cut));
    }
}

static void a_crash_in_clearing_up_belongs_to_the_last_launch(void **state)
{
    (void)state;
    AUTO_EXECUTION *e = FEED(built(), sound_launch(), ending(SIGABRT));
    assert_int_equal(e->outcome, OUTCOME_CRASH);
    assert_int_equal(e->phase, PHASE_RUN);
    assert_int_equal(e->n_launches, 0);
}

static void output_that_was_cut_is_not_compared(void **state)
{
    (void)state;
    AUTO_EXECUTION *e =
        FEED(built(), launched((struct wire_result){ .printed_too_much = 1 }, 4), bare(WIRE_DONE));
    assert_int_equal(e->outcome, OUTCOME_SKIP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_series_is_a_pass),
        cmocka_unit_test(replies_out_of_turn_are_refused),
        cmocka_unit_test(impossible_contents_are_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(a_crash_in_clearing_up_belongs_to_the_last_launch),
        cmocka_unit_test(output_that_was_cut_is_not_compared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
