// Oclgrind's plugins are C++ classes. This one only translates: every check is in C.
#include "check/plugin/shim.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/Program.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

using namespace oclgrind;

namespace
{

const KernelInvocation *invocation;
const WorkItem *running;

struct Triple {
    uint64_t at[3];
    Triple(const Size3 &s) : at{ s.x, s.y, s.z }
    {
    }
};

void switch_to(const WorkItem *item)
{
    if (item == running)
        return;
    running = item;
    on_switch(item ? Triple(item->getLocalID()).at : nullptr);
}

LLVMValueRef instruction_of(const WorkItem *item)
{
    switch_to(item);
    return llvm::wrap(item->getCurrentInstruction());
}

// A group acts at a barrier, where it does the async copies.
LLVMValueRef instruction_of(const WorkGroup *group)
{
    switch_to(nullptr);
    return llvm::wrap(group->getCurrentBarrier());
}

// Oclgrind catches this, abandons the launch and stays usable.
void stop_unless(bool go_on)
{
    if (!go_on)
        throw FatalError("stopped by the checker", __FILE__, __LINE__);
}

space space_of(const Memory *memory)
{
    return static_cast<space>(memory->getAddressSpace());
}

class Checker : public Plugin
{
  public:
    using Plugin::Plugin;

    bool isThreadSafe() const override
    {
        return false;
    }
    void memoryAllocated(const Memory *memory, size_t address, size_t size, cl_mem_flags,
                         const uint8_t *data) override
    {
        if (space_of(memory) == SPACE_GLOBAL)
            on_buffer_created(address, memory->getBuffer(address)->data, size, data != nullptr);
    }
    void memoryDeallocated(const Memory *memory, size_t address) override
    {
        if (space_of(memory) == SPACE_GLOBAL)
            on_buffer_released(address);
    }
    void hostMemoryStore(const Memory *, size_t address, size_t size, const uint8_t *) override
    {
        on_buffer_written(address, size);
    }
    void memoryMap(const Memory *, size_t address, size_t offset, size_t size,
                   cl_map_flags flags) override
    {
        if (flags != CL_MAP_READ)
            on_buffer_written(address + offset, size);
    }
    void kernelBegin(const KernelInvocation *launch) override
    {
        invocation = launch;
        running = nullptr;
        range r = {};
        r.dimensions = launch->getWorkDim();
        for (unsigned i = 0; i < 3; i++) {
            r.global[i] = launch->getGlobalSize()[i];
            r.local[i] = launch->getLocalSize()[i];
            r.offset[i] = launch->getGlobalOffset()[i];
        }
        const Kernel *kernel = launch->getKernel();
        on_launch_begin(llvm::wrap(kernel->getFunction()),
                        kernel->getProgram()->getSource().c_str(), &r);
    }
    void kernelEnd(const KernelInvocation *) override
    {
        on_launch_end();
        invocation = nullptr;
    }
    void workGroupBegin(const WorkGroup *group) override
    {
        on_group_begin(Triple(group->getGroupID()).at, Triple(group->getGroupSize()).at);
    }
    void workGroupBarrier(const WorkGroup *, uint32_t flags) override
    {
        on_barrier(flags & CLK_LOCAL_MEM_FENCE, flags & CLK_GLOBAL_MEM_FENCE);
    }
    void workItemComplete(const WorkItem *) override
    {
        on_item_end();
        switch_to(nullptr);
    }
    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address,
                    size_t size) override
    {
        stop_unless(on_load(instruction_of(item), space_of(memory), address, size));
    }
    void memoryLoad(const Memory *memory, const WorkGroup *group, size_t address,
                    size_t size) override
    {
        stop_unless(on_load(instruction_of(group), space_of(memory), address, size));
    }
    void memoryStore(const Memory *memory, const WorkItem *item, size_t address, size_t size,
                     const uint8_t *data) override
    {
        stop_unless(on_store(instruction_of(item), space_of(memory), address, size,
                             const_cast<uint8_t *>(data)));
    }
    void memoryStore(const Memory *memory, const WorkGroup *group, size_t address, size_t size,
                     const uint8_t *data) override
    {
        stop_unless(on_store(instruction_of(group), space_of(memory), address, size,
                             const_cast<uint8_t *>(data)));
    }
    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction,
                             const TypedValue &result) override
    {
        switch_to(item);
        stop_unless(on_executed(llvm::wrap(instruction), { result.size, result.num, result.data }));
    }
    void log(MessageType type, const char *message) override
    {
        if (!invocation || type < WARNING)
            return;
        const WorkItem *item = invocation->getCurrentWorkItem();
        const WorkGroup *group = invocation->getCurrentWorkGroup();
        if (item)
            on_diagnostic(instruction_of(item), message);
        else
            on_diagnostic(group ? instruction_of(group) : nullptr, message);
    }
};

std::unique_ptr<Checker> checker;

void do_nothing(WorkItem *, const llvm::CallInst *, const std::string &, const std::string &,
                TypedValue &, void *)
{
}

bool is_const(const llvm::DIType *type)
{
    if (const auto *array = llvm::dyn_cast_or_null<llvm::DICompositeType>(type))
        return array->getTag() == llvm::dwarf::DW_TAG_array_type && is_const(array->getBaseType());
    const auto *derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type);
    if (!derived || derived->getTag() == llvm::dwarf::DW_TAG_pointer_type)
        return false;
    return derived->getTag() == llvm::dwarf::DW_TAG_const_type || is_const(derived->getBaseType());
}

} // namespace

lanes shim_value(LLVMValueRef value)
{
    const TypedValue v = running->getOperand(llvm::unwrap(value));
    return { v.size, v.num, v.data };
}

uint8_t *shim_buffer(space space, uint64_t address, size_t *ret_size)
{
    const Memory *memory = space == SPACE_PRIVATE
                               ? running->getPrivateMemory()
                               : invocation->getCurrentWorkGroup()->getLocalMemory();
    if (!memory->isAddressValid(address, 0))
        return nullptr;
    *ret_size = memory->getBuffer(address)->size;
    return memory->getBuffer(address)->data;
}

image_layout shim_image(LLVMValueRef image)
{
    const Image *object = *reinterpret_cast<const Image **>(shim_value(image).data);
    const cl_image_desc &d = object->desc;
    const bool normalised = object->format.image_channel_data_type <= CL_UNORM_INT_101010;
    switch (d.image_type) {
    case CL_MEM_OBJECT_IMAGE3D:
        return { normalised, 3, { d.image_width, d.image_height, d.image_depth } };
    case CL_MEM_OBJECT_IMAGE2D:
        return { normalised, 2, { d.image_width, d.image_height } };
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return { normalised, 2, { d.image_width, d.image_height, d.image_array_size } };
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return { normalised, 1, { d.image_width, d.image_array_size } };
    default:
        return { normalised, 1, { d.image_width } };
    }
}

lanes shim_shape(LLVMValueRef value)
{
    const auto shape = getValueSize(llvm::unwrap(value));
    return { shape.first, shape.second, nullptr };
}

bool shim_no_signed_wrap(LLVMValueRef instruction)
{
    return llvm::unwrap<llvm::Instruction>(instruction)->hasNoSignedWrap();
}

declaration shim_declaration(LLVMValueRef call)
{
    const auto *declare = llvm::unwrap<llvm::DbgDeclareInst>(call);
    const llvm::DILocalVariable *variable = declare->getVariable();
    llvm::DILocalScope *scope = variable->getScope()->getNonLexicalBlockFileScope();
    return { llvm::wrap(declare->getAddress()), variable->getName().data(),
             llvm::isa<llvm::DISubprogram>(scope) ? nullptr : llvm::wrap(scope),
             is_const(variable->getType()), variable->isParameter() };
}

bool shim_in_block(LLVMValueRef instruction, LLVMMetadataRef block)
{
    const llvm::DebugLoc &place = llvm::unwrap<llvm::Instruction>(instruction)->getDebugLoc();
    if (!place || place.getLine() == 0)
        return true;
    for (const llvm::DIScope *s = place.get()->getScope(); s; s = s->getScope())
        if (s == llvm::unwrap(block))
            return true;
    return false;
}

// Oclgrind keeps the declarations of variables in a program only for its debugger. It has already
// decided not to start that debugger when it loads us, so the switch now has no other effect.
static const char KEEP_DECLARATIONS[] = "OCLGRIND_INTERACTIVE";
// Labels are kept with them, and Oclgrind does not know those.
static const char LABEL[] = "llvm.dbg.label";

extern "C" __attribute__((visibility("default"))) void initializePlugins(Context *context)
{
    setenv(KEEP_DECLARATIONS, "1", 1);
    workItemBuiltins[LABEL] = BuiltinFunction(do_nothing, nullptr);
    checker.reset(new Checker(context));
    context->registerPlugin(checker.get());
}

extern "C" __attribute__((visibility("default"))) void releasePlugins(Context *context)
{
    context->unregisterPlugin(checker.get());
    checker.reset();
    workItemBuiltins.erase(LABEL);
    unsetenv(KEEP_DECLARATIONS);
}
