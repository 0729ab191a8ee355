/*
 * A case holds no expectation, even with --outputs: one copied from a driver would give that
 * driver a second vote. Each build gets an entry and a case before the driver sees it. If it
 * succeeds, the entry loses its path, and is dropped at the end.
 */
#include "capture/recorder.h"

#include "base/clock.h"
#include "base/log.h"
#include "capture/decode.h"
#include "capture/wire.h"
#include "case/source.h"
#include "driver/text.h"

#define NO_ENTRY SIZE_MAX

int recorder_open(struct recorder *r, const struct capture_options *options, struct error *error)
{
    *r = (struct recorder){ .options = *options, .known = json_object(), .kept = json_object() };
    struct capture_options *o = &r->options;
    o->most_cases = o->most_cases ? o->most_cases : CAPTURE_CASES_MAX;
    o->most_per_kernel = o->most_per_kernel ? o->most_per_kernel : CAPTURE_CASES_MAX;
    o->most_bytes = o->most_bytes ? o->most_bytes : CAPTURE_BYTES_DEFAULT;
    return folder_open(o->folder, &r->folder, error);
}

void recorder_clear(struct recorder *r)
{
    capture_clear(&r->result);
    folder_clear(&r->folder);
    programs_clear(&r->programs);
    free(r->flights);
    json_decref(r->known);
    json_decref(r->kept);
}

/* Returns 0, the answer that every miss gets. */
static uint32_t miss(struct recorder *r, const char *kernel, const char *reason)
{
    struct capture *c = &r->result;
    size_t i = 0;
    while (i < c->n_misses &&
           !(str_eq(c->misses[i].kernel, kernel) && str_eq(c->misses[i].reason, reason)))
        i++;
    if (i == c->n_misses)
        *PUSH(c->misses, c->n_misses) = (struct miss){ xstrdup(kernel), xstrdup(reason), 0 };
    c->misses[i].launches++;
    c->missed++;
    return 0;
}

static struct flight *find_flight(const struct recorder *r, uint32_t ticket, uint32_t program)
{
    for (size_t i = 0; i < r->n_flights; i++)
        if (r->flights[i].ticket == ticket && r->flights[i].program == program)
            return &r->flights[i];
    return NULL;
}

/* Returns its entry, or NO_ENTRY. */
static size_t land(struct recorder *r, uint32_t ticket, uint32_t program)
{
    struct flight *f = find_flight(r, ticket, program);
    if (!f)
        return NO_ENTRY;
    const size_t entry = f->entry;
    *f = r->flights[--r->n_flights];
    return entry;
}

uint64_t recorder_longest_flight_ms(const struct recorder *r)
{
    const uint64_t now = clock_ms();
    uint64_t longest = 0;
    for (size_t i = 0; i < r->n_flights; i++)
        if (r->flights[i].entry != NO_ENTRY)
            longest = MAX(longest, now - r->flights[i].since_ms);
    return longest;
}

static size_t recall(const struct recorder *r, const char *key)
{
    const json_t *index = json_object_get(r->known, key);
    return index ? (size_t)json_integer_value(index) : NO_ENTRY;
}

static void remember(struct recorder *r, const char *key, size_t entry)
{
    json_object_set_new_nocheck(r->known, key, json_integer((json_int_t)entry));
}

static char *key_on_device(struct digest digest, const struct captured *entry)
{
    return xasprintf("%s\n%s\n%s", digest.hex, entry->platform, entry->device);
}

static void read_device(struct frame *message, struct captured *entry)
{
    entry->platform = text_line(frame_get_text(message));
    entry->device = text_line(frame_get_text(message));
}

static size_t take_entry(struct recorder *r, struct captured *entry)
{
    *PUSH(r->result.entries, r->result.n_entries) = *entry;
    *entry = (struct captured){ 0 };
    return r->result.n_entries - 1;
}

static void note_program(struct captured *entry, const struct program *p)
{
    entry->program = p->digest;
    for (size_t i = strspn(p->c->source, " \t\n"); i-- > 0;)
        entry->blank_lines += p->c->source[i] == '\n';
}

static uint32_t begin_build(struct recorder *r, struct frame *message)
{
    AUTO(captured_clear) struct captured entry = { 0 };
    read_device(message, &entry);
    const uint32_t number = message->type == CAPTURE_LINK ? programs_add_link(&r->programs, message)
                            : message->type == CAPTURE_BUILD
                                ? programs_add_build(&r->programs, message)
                                : programs_add_module_build(&r->programs, message);
    const struct program *p = programs_find(&r->programs, number);
    if (!p->c)
        return number;
    note_program(&entry, p);
    struct error error;
    if (folder_add(&r->folder, p->c, "build", &entry.path, &error) < 0)
        log_warning("%s", error.message);
    else
        *PUSH(r->flights, r->n_flights) =
            (struct flight){ 0, number, take_entry(r, &entry), clock_ms() };
    return number;
}

static uint32_t end_build(struct recorder *r, struct frame *message)
{
    const size_t index = land(r, 0, frame_get_u32(message));
    if (index == NO_ENTRY)
        return 0;
    struct captured *entry = &r->result.entries[index];
    entry->error = (int32_t)frame_get_u32(message);
    AUTO_FREE char *key = key_on_device(entry->program, entry);
    const size_t earlier = entry->error ? recall(r, key) : NO_ENTRY;
    if (earlier != NO_ENTRY) {
        r->result.entries[earlier].repeats++;
    } else if (entry->error && r->failed_builds < r->options.most_cases) {
        remember(r, key, index);
        r->failed_builds++;
        return 0;
    }
    folder_remove(&r->folder, entry->path);
    captured_clear(entry);
    r->result.n_entries -= index + 1 == r->result.n_entries;
    return 0;
}

static uint32_t match_binary(struct recorder *r, struct frame *message)
{
    const uint32_t number = programs_match(&r->programs, message);
    r->result.strange_binaries += number == 0;
    return number == 0 && r->options.refuse_binaries ? CAPTURE_REFUSED : number;
}

static uint64_t kept_of(const struct recorder *r, const char *kernel)
{
    return (uint64_t)json_integer_value(json_object_get(r->kept, kernel));
}

static const char *obstacle_to(struct recorder *r, const char *kernel, uint32_t program)
{
    if (r->result.recorded >= r->options.most_cases)
        return "--limit was reached";
    if (kept_of(r, kernel) >= r->options.most_per_kernel)
        return "--per-kernel was reached";
    if (r->folder.bytes >= r->options.most_bytes)
        return "--size was reached";
    if (!*kernel || kernel[source_word_length(kernel)])
        return "a case cannot spell its name";
    return programs_obstacle(&r->programs, program);
}

static uint32_t choose(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    const struct strings *chosen = r->options.kernels;
    r->result.seen++;
    if (chosen && chosen->count > 0 && !strings_has(chosen, kernel)) {
        r->result.unchosen++;
        return 0;
    }
    const char *obstacle = obstacle_to(r, kernel, frame_get_u32(message));
    if (obstacle)
        return miss(r, kernel, obstacle);
    *PUSH(r->flights, r->n_flights) = (struct flight){ ++r->tickets, 0, NO_ENTRY, 0 };
    return r->tickets;
}

static int add_launch(const struct signature *signature, struct frame *message,
                      struct kernel_case *c, struct captured *entry, struct error *error)
{
    struct launch *l = PUSH(c->launches, c->n_launches);
    l->kernel = xstrdup(entry->kernel);
    l->printed = signature->prints ? OUTPUT_COMPARED : OUTPUT_NONE;
    c->clc_version_min = signature->clc_version_min;
    c->needs_images = signature->needs_images;
    const int r = decode_launch(message, signature, l, &c->notes, error);
    entry->items = launch_items(l);
    for (size_t i = 0; i < l->n_args; i++)
        if (l->args[i].kind == ARG_BUFFER || l->args[i].kind == ARG_IMAGE)
            entry->bytes += l->args[i].size;
    return r;
}

/* Takes the entry, unless the launch is a repeat. */
static int keep_launch(struct recorder *r, struct kernel_case *c, struct captured *entry,
                       size_t *ret_index, struct error *error)
{
    const struct digest digest = folder_prepare(c);
    AUTO_FREE char *key = key_on_device(digest, entry);
    const size_t same = recall(r, key), elsewhere = recall(r, digest.hex);
    if (same != NO_ENTRY) {
        r->result.entries[same].repeats++;
        r->result.repeats++;
        *ret_index = same;
        return 0;
    }
    entry->shares_case = elsewhere != NO_ENTRY;
    if (entry->shares_case)
        entry->path = xstrdup(r->result.entries[elsewhere].path);
    else if (folder_add(&r->folder, c, entry->kernel, &entry->path, error) < 0)
        return -EIO;
    json_object_set_new_nocheck(r->kept, entry->kernel,
                                json_integer((json_int_t)kept_of(r, entry->kernel) + 1));
    r->result.recorded++;
    *ret_index = take_entry(r, entry);
    remember(r, key, *ret_index);
    remember(r, digest.hex, *ret_index);
    return 0;
}

static uint32_t record_launch(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    const uint32_t ticket = frame_get_u32(message), number = frame_get_u32(message);
    AUTO(captured_clear) struct captured entry = { .kernel = xstrdup(kernel) };
    read_device(message, &entry);
    /* Other threads may have reached a limit since this one asked. */
    const char *obstacle = obstacle_to(r, kernel, number);
    if (obstacle)
        return miss(r, kernel, obstacle);

    const struct program *program = programs_find(&r->programs, number);
    AUTO_CASE *c = case_copy(program->c);
    note_program(&entry, program);
    const uint32_t last = r->folder.last;
    struct error error;
    size_t index;
    if (add_launch(programs_signature(&r->programs, number, kernel), message, c, &entry, &error) <
        0)
        return miss(r, kernel, error.message);
    entry.lacks_start = c->notes.count > program->c->notes.count;
    if (keep_launch(r, c, &entry, &index, &error) < 0)
        return miss(r, kernel, error.message);
    /* The end of a launch that the layer could not wait for may have been told first. */
    struct flight *flight = find_flight(r, ticket, 0);
    if (flight)
        *flight = (struct flight){ ticket, 0, index, clock_ms() };
    return r->options.outputs && r->folder.last != last ? r->folder.last : 0;
}

static uint32_t end_launch(struct recorder *r, struct frame *message)
{
    const size_t index = land(r, frame_get_u32(message), 0);
    const int32_t error = (int32_t)frame_get_u32(message);
    if (index != NO_ENTRY && error)
        r->result.entries[index].error = error;
    return 0;
}

static uint32_t record_outputs(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    const uint32_t program = frame_get_u32(message), number = frame_get_u32(message);
    if (programs_obstacle(&r->programs, program))
        return 0;
    const struct signature *signature = programs_signature(&r->programs, program, kernel);
    AUTO(launch_clear) struct launch l = { 0 };
    AUTO_STRINGS notes = { 0 };
    struct error error;
    int status = decode_launch(message, signature, &l, &notes, &error);
    for (const struct arg *a = l.args; status == 0 && a && a < l.args + l.n_args; a++)
        if (a->kind == ARG_BUFFER || a->kind == ARG_IMAGE)
            status = folder_add_output(&r->folder, number, a->index, a->in.bytes, a->size, &error);
    if (status < 0)
        log_warning("the outputs of case %u were not saved: %s", number, error.message);
    return 0;
}

static uint32_t record_miss(struct recorder *r, struct frame *message)
{
    const char *kernel = frame_get_text(message);
    const uint32_t ticket = frame_get_u32(message);
    land(r, ticket, 0);
    r->result.seen += ticket == 0;
    return miss(r, kernel, frame_get_text(message));
}

static uint32_t answer(struct recorder *r, struct frame *message)
{
    switch (message->type) {
    case CAPTURE_HELLO:
        r->result.processes++;
        return 0;
    case CAPTURE_BUILD:
    case CAPTURE_LINK:
    case CAPTURE_MODULE_BUILD:
        return begin_build(r, message);
    case CAPTURE_MODULE:
        return programs_add_module(&r->programs, message);
    case CAPTURE_CONSTANT:
        programs_set_constant(&r->programs, message);
        return 0;
    case CAPTURE_BUILT:
        return end_build(r, message);
    case CAPTURE_BINARY:
        programs_add_binary(&r->programs, message);
        return 0;
    case CAPTURE_MATCH:
        return match_binary(r, message);
    case CAPTURE_ASK:
        return choose(r, message);
    case CAPTURE_LAUNCH:
        return record_launch(r, message);
    case CAPTURE_LANDED:
        return end_launch(r, message);
    case CAPTURE_OUTPUTS:
        return record_outputs(r, message);
    case CAPTURE_MISSED:
        return record_miss(r, message);
    default:
        return 0;
    }
}

uint32_t recorder_answer(struct recorder *r, struct frame *message)
{
    const uint32_t result = answer(r, message);
    r->result.bytes = r->folder.bytes;
    return result;
}

void recorder_finish(struct recorder *r, struct capture *ret)
{
    struct capture *c = &r->result;
    for (size_t i = 0; i < r->n_flights; i++)
        if (r->flights[i].entry != NO_ENTRY)
            c->entries[r->flights[i].entry].in_flight = true;
    while (c->recorded + c->repeats + c->missed + c->unchosen < c->seen)
        miss(r, "a kernel", "its process ended before its inputs had been read");
    size_t kept = 0;
    for (size_t i = 0; i < c->n_entries; i++)
        if (c->entries[i].path)
            c->entries[kept++] = c->entries[i];
    c->n_entries = kept;
    *ret = *c;
    *c = (struct capture){ 0 };
}
