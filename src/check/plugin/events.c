/*
 * The plugin's entry points. Oclgrind executes the kernel, and tells us of each instruction after
 * the fact; we keep shadows beside its values and hand each event to the checks that it concerns.
 */
#include <errno.h>
#include <inttypes.h>

#include "check/plugin/address.h"
#include "check/plugin/arithmetic.h"
#include "check/plugin/diagnostics.h"
#include "check/plugin/findings.h"
#include "check/plugin/frames.h"
#include "check/plugin/loops.h"
#include "check/plugin/memory.h"
#include "check/plugin/order.h"
#include "check/plugin/outputs.h"
#include "check/plugin/program.h"
#include "check/plugin/propagate.h"
#include "check/plugin/rounding.h"
#include "check/plugin/trace.h"
#include "driver/checker_protocol.h"

/* Oclgrind passes no context of ours along, and runs one launch at a time. */
static struct objects buffers;
static struct run current;

void on_buffer_created(uint64_t address, uint8_t *data, size_t size, bool initialised)
{
    struct object *buffer = objects_add(&buffers, SPACE_GLOBAL, address, data, size);
    buffer->salt = hash_add(address, 0);
    buffer->blank = initialised ? 0 : shadow_make(SHADOW_UNSET, 0);
}

void on_buffer_written(uint64_t address, size_t size)
{
    struct object *buffer = objects_get(&buffers, address_number(SPACE_GLOBAL, address));
    const size_t offset = address_offset(SPACE_GLOBAL, address);
    if (!buffer || size > buffer->size || offset > buffer->size - size)
        return;
    if (size == buffer->size)
        object_reset(buffer, 0);
    else
        shadow_fill(object_shadows(buffer) + offset, size, 0);
}

void on_buffer_released(uint64_t address)
{
    struct object *buffer = objects_get(&buffers, address_number(SPACE_GLOBAL, address));
    if (buffer)
        object_release(buffer);
}

void on_launch_begin(LLVMValueRef kernel, const char *source, const struct range *range)
{
    struct run *run = &current;
    *run = (struct run){ .range = *range, .source = source, .buffers = &buffers };
    const int r = request_read(CHECKER_REQUEST_FILE, &run->request);
    program_decode(&run->program, kernel, &run->request);
    if (run->request.trace)
        trace_begin(run);

    run->findings = fopen(CHECKER_FINDINGS_FILE, "ae");
    if (!run->findings) {
        perror("checker: " CHECKER_FINDINGS_FILE);
        run->stopped = true;
    }
    if (r < 0)
        find(run, GAVE_UP, NULL, "cannot read " CHECKER_REQUEST_FILE ": %s", strerror(-r));
}

static void clear_group(struct run *run)
{
    struct group *group = &run->group;
    for (size_t i = 0; i < group->n_items; i++)
        frames_clear(&group->items[i]);
    free(group->items);
    objects_clear(&group->objects);
    *group = (struct group){ 0 };
    run->item = NULL;
}

void on_launch_end(void)
{
    struct run *run = &current;
    clear_group(run);
    if (!run->stopped)
        outputs_check(run);
    findings_finish(run);
    if (run->findings) {
        if (run->request.trace)
            trace_write(run);
        /* Without this line the launch counts as unchecked, as it must if a finding was lost. */
        if (fflush(run->findings) == 0 && !ferror(run->findings))
            fprintf(run->findings, "end %" PRIu64 "\n", run->steps);
        if (fclose(run->findings) != 0)
            perror("checker: " CHECKER_FINDINGS_FILE);
    }
    for (size_t i = 0; i < buffers.count; i++)
        object_forget_launch(&buffers.items[i]);
    program_clear(&run->program);
    request_clear(&run->request);
}

void on_group_begin(const uint64_t id[3], const uint64_t size[3])
{
    struct run *run = &current;
    clear_group(run);
    order_place_group(run, id, size);
    run->group.n_items = size[0] * size[1] * size[2];
    run->group.items = xcalloc(run->group.n_items, sizeof *run->group.items);
    run->global_clock.group_start = ++run->global_clock.now;
    run->local_clock.group_start = ++run->local_clock.now;
}

void on_barrier(bool local_fence, bool global_fence)
{
    current.local_clock.now += local_fence;
    current.global_clock.now += global_fence;
    current.group.barrier = NULL;
}

void on_switch(const uint64_t local_id[3])
{
    struct run *run = &current;
    run->item = local_id ? &run->group.items[flat_index(local_id, run->group.size)] : NULL;
    if (run->item && !run->item->slots) {
        order_place_item(run, run->item, local_id);
        frames_begin(run);
    }
}

void on_item_end(void)
{
    frames_clear(current.item);
}

/* The site of an instruction. At its first event, the running work-item moves on to it. */
static struct site *arrive(struct run *run, LLVMValueRef instruction)
{
    struct item *item = run->item;
    if (!item)
        return program_find(&run->program, instruction);
    struct site *last = item->site;
    if (item->mid_instruction)
        return last;

    struct site *site = last ? last->followed_by : NULL;
    if (!site || site->result.value != instruction)
        site = program_find(&run->program, instruction);
    item->site = site;
    item->mid_instruction = true;
    site->ran = true;
    run->gathered = 0;
    if (last) {
        last->followed_by = site;
        if (last->op == OP_BRANCH) {
            item->came_by = last;
            loops_enter_block(run, last, site);
        }
    }
    if (site->has_folded)
        find_use(run, site, shadow_make(SHADOW_FOLDED, site_index(&run->program, site)), "");
    return site;
}

bool on_load(LLVMValueRef instruction, enum space space, uint64_t address, size_t size)
{
    memory_load(&current, arrive(&current, instruction), space, address, size);
    return !current.stopped;
}

bool on_store(LLVMValueRef instruction, enum space space, uint64_t address, size_t size,
              uint8_t *data)
{
    memory_store(&current, arrive(&current, instruction), space, address, size, data);
    return !current.stopped;
}

/* The fourth coordinate of a 3D image or an array of 2D ones is ignored. */
static void use_operands(struct run *run, struct site *site)
{
    const bool is_image = strstr(site->builtin, "_image") != NULL;
    const uint32_t coordinates = site->result.size ? site->n_operands - 1 : 1;
    for (uint32_t i = 0; i < site->n_operands; i++) {
        const struct operand *operand = &site->operands[i];
        const uint32_t count =
            is_image && i == coordinates ? MIN(operand->count, 3) : operand->count;
        for (uint32_t lane = 0; lane < count; lane++)
            find_use(run, site, lane_shadow(run, operand, lane), "is passed to a builtin");
    }
    const shadow made = site->result.is_pointer ? shadow_pointer(site->result.space, 0) : 0;
    shadow_fill(result_shadows(run, site), operand_bytes(&site->result),
                run->gathered ? run->gathered : made);
}

static void follow(struct run *run, struct site *site, struct lanes result)
{
    switch (site->op) {
    case OP_LOAD:
    case OP_STORE:
    case OP_COPY:
    case OP_FILL:
        break;
    case OP_ATOMIC:
        memory_atomic(run, site, result);
        break;
    case OP_ALLOCA:
        frames_allocate(run, site, result);
        break;
    case OP_DECLARE:
        frames_declare(run, site);
        break;
    case OP_CALL:
        frames_call(run, site);
        break;
    case OP_RETURN:
        frames_return(run, site);
        break;
    case OP_BARRIER:
        use_operands(run, site);
        find_use(run, site, run->gathered, "is waited for as an event");
        frames_barrier(run, site);
        break;
    case OP_EFFECT:
        use_operands(run, site);
        break;
    case OP_BRANCH:
        if (site->n_operands > 0)
            find_use(run, site, whole_shadow(run, &site->operands[0]), "decides a branch");
        break;
    default:
        propagate(run, site);
    }
}

/* `site` has been executed. NULL if that ended the work-item. */
static struct site *next_site(const struct run *run, struct site *site)
{
    if (site->op == OP_BRANCH)
        return loops_destination(run, site);
    if (site->op == OP_RETURN)
        return run->item->site == site ? NULL : run->item->site + 1;
    struct site *next = site->op == OP_CALL ? site->callee : site + 1;
    while (next->op == OP_PARAMETER)
        next++;
    return next;
}

/* Oclgrind has no event before an instruction, so that work is done after the one before it. */
static void look_ahead(struct run *run, struct site *site)
{
    if (site->op == OP_BRANCH && !run->program.folds_addresses && !run->request.wobble_seed)
        return;
    struct site *next = next_site(run, site);
    if (!next)
        return;
    if (next->folds_address)
        address_prepare_folded(run, next);
    /* The result of a phi cannot be asked for yet. */
    if (site->op == OP_PHI)
        return;
    if (next->op == OP_EXTRACT || next->op == OP_INSERT)
        arithmetic_check_lane(run, next);
    else if (next->inexact)
        rounding_prepare(run, next);
}

bool on_executed(LLVMValueRef instruction, struct lanes result)
{
    struct run *run = &current;
    struct site *site = arrive(run, instruction);
    run->item->mid_instruction = false;
    if (site->folds_address)
        address_check_folded(run, site);
    follow(run, site, result);
    if (site->check)
        site->check(run, site, result);
    if (site->inexact)
        rounding_follow(run, site, result);
    if (site->sample && site->op != OP_CALL)
        trace_value(run, site, result);

    look_ahead(run, site);
    if (++run->steps > run->request.steps)
        find(run, OUT_OF_STEPS, site, "the launch has not ended after %" PRIu64 " steps",
             run->request.steps);
    return !run->stopped;
}

void on_diagnostic(LLVMValueRef instruction, const char *message)
{
    diagnostics_translate(&current, program_find(&current.program, instruction), message);
}
