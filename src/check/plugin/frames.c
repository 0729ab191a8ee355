#include "check/plugin/frames.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

#include "base/str.h"
#include "check/plugin/findings.h"
#include "check/plugin/loops.h"
#include "check/plugin/memory.h"
#include "check/plugin/trace.h"

static uint64_t address_of(const struct site *site)
{
    return lane_unsigned(shim_value(site->result.value), 0);
}

/* Starts a new life of the object, which `site` points to. Older pointers to it are dead. */
static void begin_life(struct run *run, const struct site *site, struct object *object)
{
    run->last_serial = run->last_serial % SHADOW_SERIAL_MAX + 1;
    object->serial = run->last_serial;
    shadow_fill(result_shadows(run, site), site->result.size,
                shadow_pointer(SPACE_PRIVATE, object->serial));
}

static struct object *add_to_frame(struct run *run, const struct site *site, uint64_t address)
{
    struct frame *frame = item_frame(run->item);
    struct object *object = memory_object(run, SPACE_PRIVATE, address);
    object->depth = run->item->n_frames - 1;
    object->next = frame->objects;
    frame->objects = address_number(SPACE_PRIVATE, address);
    begin_life(run, site, object);
    return object;
}

/* NULL for an image, a sampler, a null pointer and a local variable of another kernel. */
static struct object *name_object(struct run *run, LLVMValueRef pointer, uint32_t rank)
{
    LLVMTypeRef type = LLVMTypeOf(pointer);
    if (LLVMGetTypeKind(type) != LLVMPointerTypeKind || !LLVMTypeIsSized(LLVMGetElementType(type)))
        return NULL;
    const struct lanes address = shim_value(pointer);
    const enum space space = LLVMGetPointerAddressSpace(type);
    struct object *object =
        address.data ? memory_object(run, space, lane_unsigned(address, 0)) : NULL;
    if (!object || object->name)
        return NULL;

    /* A variable in a kernel is called KERNEL.NAME, and a string .str. */
    size_t length;
    const char *name = LLVMGetValueName2(pointer, &length), *dot = strchr(name, '.');
    if (dot != name && length > 0)
        object->name = dot ? dot + 1 : name;
    object->type = LLVMGetElementType(type);
    if (space != SPACE_PRIVATE)
        object->rank = rank;
    return object;
}

static void name_shared_objects(struct run *run)
{
    LLVMValueRef kernel = run->program.kernel;
    uint32_t rank = 0;
    for (LLVMValueRef p = LLVMGetFirstParam(kernel); p; p = LLVMGetNextParam(p))
        name_object(run, p, ++rank);
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g)) {
        struct object *object = name_object(run, g, ++rank);
        if (!object)
            continue;
        object->type = NULL;
        object->sealed = LLVMIsGlobalConstant(g);
        if (object->space == SPACE_GLOBAL && object->blank)
            find(run, GAVE_UP, NULL, "Oclgrind cannot initialise %s", object_label(object).text);
        object->alignment = MAX(LLVMGetAlignment(g), 1);
    }
}

static bool has_attribute(const struct site *parameter, uint32_t index, const char *name)
{
    LLVMValueRef function = LLVMGetParamParent(parameter->result.value);
    const uint32_t kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, index + 1, kind) != NULL;
}

/* NULL unless the kernel's parameter points into a buffer. */
static struct object *buffer_of(struct run *run, const struct site *parameter)
{
    const enum space space = parameter->result.space;
    const bool shared = space == SPACE_GLOBAL || space == SPACE_CONSTANT;
    return shared ? memory_object(run, space, address_of(parameter)) : NULL;
}

static void mark_aliased_buffers(struct run *run)
{
    const struct site *first = run->program.sites;
    for (const struct site *p = first; p->op == OP_PARAMETER; p++) {
        struct object *buffer = has_attribute(p, p - first, "noalias") ? buffer_of(run, p) : NULL;
        for (const struct site *q = first; buffer && q->op == OP_PARAMETER; q++)
            buffer->aliased |= q != p && buffer_of(run, q) == buffer;
    }
}

void frames_begin(struct run *run)
{
    struct item *item = run->item;
    item->slots = xcalloc(run->program.n_slots + 1, sizeof *item->slots);
    (void)PUSH(item->frames, item->n_frames);
    if (item == run->group.items) {
        name_shared_objects(run);
        mark_aliased_buffers(run);
    }
    for (const struct site *p = run->program.sites; p->op == OP_PARAMETER; p++)
        if (p->result.is_pointer)
            shadow_fill(result_shadows(run, p), p->result.size, shadow_pointer(p->result.space, 0));
}

void frames_clear(struct item *item)
{
    objects_clear(&item->objects);
    free(MOVE(item->slots));
    free(MOVE(item->frames));
    item->n_frames = 0;
}

void frames_allocate(struct run *run, const struct site *site, struct lanes result)
{
    struct object *object = add_to_frame(run, site, lane_unsigned(result, 0));
    object->blank = shadow_make(SHADOW_UNSET, 0);
    object->alignment = LLVMGetAlignment(site->result.value);
}

/* Each time a declaration is reached, as in every turn of a loop, the variable loses its value. */
void frames_declare(struct run *run, const struct site *site)
{
    const struct declaration *declared = &site->declared;
    const struct site *storage = site->storage;
    if (!storage || !(storage->op == OP_ALLOCA || declared->is_parameter))
        return;
    struct object *object = memory_object(run, SPACE_PRIVATE, address_of(storage));
    if (!object)
        return;
    if (object->declared && declared->block)
        begin_life(run, storage, object);
    object->declared = true;
    object->name = declared->name;
    object->block = declared->block;
    object->is_const = declared->is_const;
    object->sealed = declared->is_const && declared->is_parameter;
    if (!declared->is_parameter)
        object_reset(object, shadow_make(SHADOW_UNSET, 0));
}

/* Oclgrind has copied the struct into a new object of the function being called. */
static void pass_struct(struct run *run, struct site *call, uint32_t index)
{
    const struct site *parameter = &call->callee[index];
    const uint64_t address = address_of(parameter);
    const size_t size = add_to_frame(run, parameter, address)->size;
    const struct span from =
        memory_reach(run, call, &call->operands[index], SPACE_PRIVATE,
                     lane_unsigned(operand_value(call, index), 0), size, "reads");
    if (!from.object)
        return;
    const shadow *shadows = object_shadows(from.object) + from.offset;
    memcpy(object_shadows(memory_object(run, SPACE_PRIVATE, address)), shadows,
           size * sizeof *shadows);
}

/* A struct is returned into memory of the caller's, which a loop may have used before. */
static void expect_struct(struct run *run, struct site *call)
{
    const struct operand *pointer = &call->operands[0];
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(run->program.kernel));
    const size_t size = LLVMABISizeOfType(layout, LLVMGetElementType(LLVMTypeOf(pointer->value)));
    const struct span span = memory_reach(run, call, pointer, pointer->space,
                                          lane_unsigned(operand_value(call, 0), 0), size, "writes");
    if (!span.object)
        return;
    struct frame *frame = item_frame(run->item);
    frame->result = object_shadows(span.object) + span.offset;
    frame->result_size = size;
    shadow_fill(frame->result, size, shadow_make(SHADOW_UNSET, 0));
}

/* If nothing was written there, whoever uses it will name this return. */
static void return_struct(const struct run *run, const struct site *site, const struct frame *frame)
{
    if (shadow_all_unset(frame->result, frame->result_size))
        shadow_fill(frame->result, frame->result_size,
                    shadow_make(SHADOW_READ, site_index(&run->program, site)));
}

void frames_call(struct run *run, struct site *site)
{
    struct item *item = run->item;
    for (size_t i = 1; i < item->n_frames; i++)
        if (item->frames[i].call->callee == site->callee)
            find(run, PROBLEM_RECURSION, site, "OpenCL C does not allow recursion");
    *PUSH(item->frames, item->n_frames) = (struct frame){ .call = site };

    for (uint32_t i = 0; i < site->n_operands && site->callee[i].op == OP_PARAMETER; i++) {
        const struct operand *argument = &site->operands[i];
        const struct site *parameter = &site->callee[i];
        if (argument->is_pointer && has_attribute(parameter, i, "byval")) {
            pass_struct(run, site, i);
            continue;
        }
        if (i == 0 && argument->is_pointer && has_attribute(parameter, i, "sret"))
            expect_struct(run, site);
        /* Compilers take it that a scalar argument has a value. */
        if (argument->count == 1)
            find_use(run, site, whole_shadow(run, argument), "is passed to a function");
        memcpy(result_shadows(run, parameter), operand_shadows(run, argument),
               operand_bytes(argument) * sizeof(shadow));
    }
}

static void return_value(struct run *run, struct site *site, const struct frame *frame)
{
    struct site *call = frame->call;
    if (frame->fell_off && LLVMGetFirstUse(call->result.value))
        find(run, PROBLEM_MISSING_RETURN, site,
             "the function ends without a return, and its value is used at line %" PRIu32,
             call->place.line);
    memcpy(result_shadows(run, call), operand_shadows(run, &site->operands[0]),
           operand_bytes(&call->result) * sizeof(shadow));
    if (call->sample)
        trace_value(run, call, operand_value(site, 0));
}

void frames_return(struct run *run, struct site *site)
{
    struct item *item = run->item;
    const struct frame *frame = item_frame(item);
    if (!frame->call)
        return;
    if (site->n_operands > 0)
        return_value(run, site, frame);
    else
        return_struct(run, site, frame);

    for (uint32_t number = frame->objects; number != 0;) {
        struct object *object = &item->objects.items[number];
        number = object->next;
        run->state -= object->hash;
        object_release(object);
    }
    item->site = frame->call;
    item->n_frames--;
}

/* Oclgrind sees work-items that wait at different lines, but not how each came to the same one. */
void frames_barrier(struct run *run, struct site *site)
{
    struct item *item = run->item;
    uint64_t path = loops_hash_turns(run, site, site_index(&run->program, site));
    for (size_t i = 1; i < item->n_frames; i++) {
        const struct site *call = item->frames[i].call;
        path = loops_hash_turns(run, call, hash_add(path, site_index(&run->program, call)));
    }
    item->barrier = site;

    struct group *group = &run->group;
    if (!group->barrier) {
        group->barrier = site;
        group->barrier_item = item->index;
        group->barrier_path = path;
    } else if (group->barrier_path != path) {
        find(run, PROBLEM_BARRIER_DIVERGENCE, site,
             "%s reached this barrier through another call, or in another turn of a loop",
             item_label(run, group->barrier_item).text);
    }
}
