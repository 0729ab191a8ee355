#include "check/engine/decode/module.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lang/spirv/marks.h"

using namespace llvm;

namespace
{

void allow(Instruction &i, uint64_t mark)
{
    if (!isa<FPMathOperator>(i) || isa<PHINode>(i))
        return;
    FastMathFlags flags = i.getFastMathFlags();
    flags.setNoNaNs(flags.noNaNs() || (mark & (MARK_NOT_NAN | MARK_FAST)));
    flags.setNoInfs(flags.noInfs() || (mark & (MARK_NOT_INF | MARK_FAST)));
    flags.setNoSignedZeros(flags.noSignedZeros() || (mark & (MARK_NO_SIGN | MARK_FAST)));
    flags.setAllowReassoc(flags.allowReassoc() || (mark & (MARK_RECIPROCAL | MARK_FAST)));
    i.copyFastMathFlags(flags);
}

void read_marks(Function &function, const Function &mark, DIBuilder &debug, DIFile *file)
{
    DISubprogram *scope = nullptr;
    for (BasicBlock &block : function) {
        uint64_t last = 0;
        for (Instruction &i : make_early_inc_range(block)) {
            const auto *call = dyn_cast<CallInst>(&i);
            if (call && call->getCalledFunction() == &mark) {
                last = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
                i.eraseFromParent();
                continue;
            }
            const auto line = static_cast<unsigned>(last >> MARK_LINE_SHIFT);
            if (line == 0)
                continue;
            if (!scope)
                scope = debug.createFunction(file, "", "", file, line, nullptr, line,
                                             DINode::FlagZero, DISubprogram::SPFlagDefinition);
            i.setDebugLoc(DILocation::get(function.getContext(), line, 1, scope));
            allow(i, last);
        }
    }
    function.setSubprogram(scope);
}

void read_marks(Module &module)
{
    const Function *mark = module.getFunction(MARK_FUNCTION);
    if (!mark)
        return;
    DIBuilder debug(module);
    DIFile *file = debug.createFile("module", "");
    debug.createCompileUnit(dwarf::DW_LANG_OpenCL, file, "", false, "", 0);
    for (Function &function : module)
        read_marks(function, *mark, debug, file);
    debug.finalize();
}

CallInst *call_builtin(IRBuilder<> &b, const Twine &name, Type *result, ArrayRef<Value *> arguments)
{
    SmallVector<Type *> types;
    for (const Value *argument : arguments)
        types.push_back(argument->getType());
    return b.CreateCall(Function::Create(FunctionType::get(result, types, false),
                                         GlobalValue::ExternalLinkage, name,
                                         b.GetInsertBlock()->getModule()),
                        arguments);
}

// LLVM makes a name unique by adding to its end, so the text comes with its own.
void promise(IRBuilder<> &b, Value *holds, const Twine &otherwise)
{
    call_builtin(b, PROMISE_PREFIX + otherwise + ".", b.getVoidTy(), holds);
}

void replace(Instruction &old, Value *by)
{
    old.replaceAllUsesWith(by);
    old.eraseFromParent();
}

// What OpenCL C has in another form, or not at all.
void rephrase(Instruction &i)
{
    IRBuilder<> b(&i);
    auto *load = dyn_cast<LoadInst>(&i);
    auto *store = dyn_cast<StoreInst>(&i);
    if (isa<BitCastInst>(i) && i.getType()->isPointerTy()) {
        replace(i, i.getOperand(0));
    } else if (i.getOpcode() == Instruction::FRem) {
        CallInst *call =
            call_builtin(b, "_Z4fmod.", i.getType(), { i.getOperand(0), i.getOperand(1) });
        call->copyFastMathFlags(&i);
        replace(i, call);
    } else if (load && load->getType()->isIntegerTy(1)) {
        replace(i, b.CreateTrunc(
                       b.CreateAlignedLoad(b.getInt8Ty(), load->getPointerOperand(), Align(1)),
                       b.getInt1Ty()));
    } else if (store && store->getValueOperand()->getType()->isIntegerTy(1)) {
        store->setOperand(0, b.CreateZExt(store->getValueOperand(), b.getInt8Ty()));
    } else if (i.isLifetimeStartOrEnd() && !isa<AllocaInst>(i.getOperand(1)->stripPointerCasts())) {
        i.eraseFromParent();
    } else if (i.isLifetimeStartOrEnd()) {
        i.setOperand(1, i.getOperand(1)->stripPointerCasts());
    }
}

const Value *written_by(const Instruction &i)
{
    if (const auto *store = dyn_cast<StoreInst>(&i))
        return getUnderlyingObject(store->getPointerOperand(), 0);
    if (const auto *copy = dyn_cast<MemIntrinsic>(&i))
        return getUnderlyingObject(copy->getRawDest(), 0);
    return nullptr;
}

void check_stores(Function &function)
{
    for (Instruction &i : instructions(function)) {
        const auto *parameter = dyn_cast_or_null<Argument>(written_by(i));
        const bool is_shared = parameter
                                   ? !parameter->hasByValAttr() && !parameter->hasStructRetAttr()
                                   : isa_and_nonnull<GlobalVariable>(written_by(i));
        IRBuilder<> b(&i);
        if (is_shared && function.onlyReadsMemory())
            promise(b, b.getFalse(), "a function that is Pure or Const writes to memory");
        else if (is_shared && parameter && parameter->onlyReadsMemory())
            promise(b, b.getFalse(), "it writes through a parameter that is NoWrite");
    }
}

void check_alignments(Function &function)
{
    IRBuilder<> b(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (Argument &parameter : function.args()) {
        const uint64_t alignment =
            parameter.getType()->isPointerTy() ? parameter.getParamAlign().valueOrOne().value() : 1;
        if (alignment > 1 && !parameter.hasByValAttr())
            promise(b,
                    b.CreateIsNull(
                        b.CreateAnd(b.CreatePtrToInt(&parameter, b.getInt64Ty()), alignment - 1)),
                    "a parameter with Alignment " + Twine(alignment) + " is not aligned so");
    }
}

// The decoder sets the phis of a block one after another.
void part_phis(BasicBlock &block)
{
    for (PHINode &phi : block.phis()) {
        for (unsigned k = 0; k < phi.getNumIncomingValues(); k++) {
            auto *other = dyn_cast<PHINode>(phi.getIncomingValue(k));
            if (other && other->getParent() == &block)
                phi.setIncomingValue(k, new BitCastInst(other, other->getType(), "",
                                                        phi.getIncomingBlock(k)->getTerminator()));
        }
    }
}

void lay_out(const LoopInfo &loops, const Loop *loop, ArrayRef<BasicBlock *> order,
             SetVector<BasicBlock *> &placed)
{
    for (BasicBlock *block : order) {
        if (placed.contains(block) || (loop && !loop->contains(block)))
            continue;
        const Loop *inner = loops.getLoopFor(block);
        while (inner != loop && inner->getParentLoop() != loop)
            inner = inner->getParentLoop();
        if (inner == loop)
            placed.insert(block);
        else
            lay_out(loops, inner, order, placed);
    }
}

// Each loop in one piece, and with a mark on its branches back.
void order_blocks(Function &function)
{
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const ReversePostOrderTraversal<Function *> traversal(&function);
    SetVector<BasicBlock *> placed;
    lay_out(loops, nullptr, SmallVector<BasicBlock *>(traversal.begin(), traversal.end()), placed);
    for (size_t k = 1; k < placed.size(); k++)
        placed[k]->moveAfter(placed[k - 1]);
    for (const Loop *loop : loops.getLoopsInPreorder())
        for (BasicBlock *latch : predecessors(loop->getHeader()))
            if (loop->contains(latch))
                latch->getTerminator()->setMetadata(LLVMContext::MD_loop,
                                                    MDNode::get(function.getContext(), {}));
}

void adapt(Function &function)
{
    for (Instruction &i : make_early_inc_range(instructions(function))) {
        if (isa<AllocaInst>(i) && &i != &function.front().front())
            i.moveBefore(&function.front().front());
        else
            rephrase(i);
    }
    check_stores(function);
    check_alignments(function);
    for (BasicBlock &block : function)
        part_phis(block);
    order_blocks(function);
}

} // namespace

void module_adapt(Module &module)
{
    read_marks(module);
    for (Function &function : module)
        if (!function.isDeclaration())
            EliminateUnreachableBlocks(function);
    module_demote_aggregates(module);
    for (Function &function : module)
        if (!function.isDeclaration())
            adapt(function);
    // SPIR-V leaves it to its consumer, unless a decoration says.
    for (GlobalVariable &variable : module.globals())
        variable.setAlignment(variable.getAlign().value_or(Align(128)));
}
