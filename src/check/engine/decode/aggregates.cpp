// The engine's slots hold only numbers and vectors. Any other value gets a variable: its home.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "check/engine/decode/module.h"

using namespace llvm;

namespace
{

bool is_aggregate(const Value *value)
{
    return value->getType()->isAggregateType();
}

Value *new_variable(Function &function, Type *type)
{
    return IRBuilder<>(&function.front().front()).CreateAlloca(type);
}

// A parameter becomes a pointer to a copy, and a result goes through a last parameter.
AttributeList pass_in_memory(AttributeList attributes, const FunctionType &type)
{
    for (unsigned k = 0; k < type.getNumParams(); k++)
        if (type.getParamType(k)->isAggregateType())
            attributes = attributes.addParamAttribute(
                type.getContext(), k,
                Attribute::getWithByValType(type.getContext(), type.getParamType(k)));
    return attributes.removeFnAttribute(type.getContext(), Attribute::Memory);
}

void call_instead(CallInst &call, Function &function)
{
    IRBuilder<> b(&call);
    SmallVector<Value *> arguments(call.args());
    for (Value *&argument : arguments) {
        if (!is_aggregate(argument))
            continue;
        Value *copy = new_variable(*call.getFunction(), argument->getType());
        b.CreateStore(argument, copy);
        argument = copy;
    }
    if (is_aggregate(&call))
        arguments.push_back(new_variable(*call.getFunction(), call.getType()));
    Value *result = b.CreateCall(&function, arguments);
    call.replaceAllUsesWith(is_aggregate(&call) ? b.CreateLoad(call.getType(), arguments.back())
                                                : result);
    call.eraseFromParent();
}

void move_body(Function &old, Function &function)
{
    function.splice(function.begin(), &old);
    IRBuilder<> b(&function.front().front());
    for (Argument &parameter : old.args()) {
        Value *own = function.getArg(parameter.getArgNo());
        own->takeName(&parameter);
        parameter.replaceAllUsesWith(
            is_aggregate(&parameter) ? b.CreateLoad(parameter.getType(), own) : own);
    }
    for (BasicBlock &block : function) {
        auto *last = dyn_cast<ReturnInst>(block.getTerminator());
        if (!last || !old.getReturnType()->isAggregateType())
            continue;
        b.SetInsertPoint(last);
        b.CreateStore(last->getReturnValue(), function.getArg(old.arg_size()));
        b.CreateRetVoid();
        last->eraseFromParent();
    }
}

void change_signature(Function &old)
{
    Type *pointer = PointerType::get(old.getContext(), 0), *result = old.getReturnType();
    SmallVector<Type *> types;
    for (const Argument &parameter : old.args())
        types.push_back(is_aggregate(&parameter) ? pointer : parameter.getType());
    if (result->isAggregateType()) {
        types.push_back(pointer);
        result = Type::getVoidTy(old.getContext());
    }
    FunctionType *type = FunctionType::get(result, types, false);
    if (type == old.getFunctionType())
        return;
    Function *function = Function::Create(type, old.getLinkage(), "", old.getParent());
    function->takeName(&old);
    function->setCallingConv(old.getCallingConv());
    function->setAttributes(pass_in_memory(old.getAttributes(), *old.getFunctionType()));
    function->copyMetadata(&old, 0);
    move_body(old, *function);
    for (User *user : make_early_inc_range(old.users()))
        if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &old)
            call_instead(*call, *function);
}

class Homes
{
    Function &function;
    const DataLayout &layout;
    DenseMap<const Value *, Value *> homes;

    Value *home(Value *value)
    {
        Value *&known = homes[value];
        if (auto *constant = dyn_cast<Constant>(value); constant && !known)
            known = new GlobalVariable(*function.getParent(), value->getType(), true,
                                       GlobalValue::PrivateLinkage, constant);
        return known = known ? known : new_variable(function, value->getType());
    }

    void copy(IRBuilder<> &b, Value *to, Value *from, Type *type, Align to_alignment = Align(1),
              Align from_alignment = Align(1))
    {
        b.CreateMemCpy(to, to_alignment, from, from_alignment, layout.getTypeAllocSize(type));
    }

    static Value *member(IRBuilder<> &b, Value *whole, Type *type, ArrayRef<unsigned> path)
    {
        SmallVector<Value *> indexes{ b.getInt32(0) };
        for (const unsigned index : path)
            indexes.push_back(b.getInt32(index));
        return b.CreateInBoundsGEP(type, whole, indexes);
    }

    void demote_phi(IRBuilder<> &b, PHINode &phi)
    {
        Value *arriving = new_variable(function, phi.getType());
        for (unsigned k = 0; k < phi.getNumIncomingValues(); k++) {
            b.SetInsertPoint(phi.getIncomingBlock(k)->getTerminator());
            copy(b, arriving, home(phi.getIncomingValue(k)), phi.getType());
        }
        b.SetInsertPoint(phi.getParent()->getFirstNonPHI());
        copy(b, home(&phi), arriving, phi.getType());
    }

    // Members of a packed struct have no alignment.
    void demote_insertion(IRBuilder<> &b, InsertValueInst &i)
    {
        Value *part = i.getInsertedValueOperand();
        copy(b, home(&i), home(i.getAggregateOperand()), i.getType());
        Value *place = member(b, home(&i), i.getType(), i.getIndices());
        if (is_aggregate(part))
            copy(b, place, home(part), part->getType());
        else
            b.CreateAlignedStore(part, place, Align(1));
    }

    void demote_extraction(IRBuilder<> &b, ExtractValueInst &i)
    {
        Value *whole = i.getAggregateOperand();
        Value *place = member(b, home(whole), whole->getType(), i.getIndices());
        if (is_aggregate(&i))
            copy(b, home(&i), place, i.getType());
        else
            i.replaceAllUsesWith(b.CreateAlignedLoad(i.getType(), place, Align(1)));
    }

    // Returns whether that has taken its place.
    bool demote(Instruction &i)
    {
        IRBuilder<> b(&i);
        auto *store = dyn_cast<StoreInst>(&i);
        if (!isa<ExtractValueInst>(i) && !is_aggregate(store ? store->getValueOperand() : &i))
            return false;
        if (auto *extraction = dyn_cast<ExtractValueInst>(&i))
            demote_extraction(b, *extraction);
        else if (store)
            copy(b, store->getPointerOperand(), home(store->getValueOperand()),
                 store->getValueOperand()->getType(), store->getAlign());
        else if (auto *load = dyn_cast<LoadInst>(&i))
            copy(b, home(&i), load->getPointerOperand(), i.getType(), Align(1), load->getAlign());
        else if (auto *insertion = dyn_cast<InsertValueInst>(&i))
            demote_insertion(b, *insertion);
        else if (auto *phi = dyn_cast<PHINode>(&i))
            demote_phi(b, *phi);
        else if (isa<SelectInst>(i))
            copy(b, home(&i),
                 b.CreateSelect(i.getOperand(0), home(i.getOperand(1)), home(i.getOperand(2))),
                 i.getType());
        else
            return false;
        return true;
    }

  public:
    explicit Homes(Function &f) : function(f), layout(f.getParent()->getDataLayout())
    {
    }

    void demote_all()
    {
        SmallVector<Instruction *> replaced;
        for (Instruction *i : to_vector(make_pointer_range(instructions(function))))
            if (demote(*i))
                replaced.push_back(i);
        for (Instruction *i : replaced) {
            if (!i->getType()->isVoidTy())
                i->replaceAllUsesWith(UndefValue::get(i->getType()));
            i->eraseFromParent();
        }
    }
};

} // namespace

void module_demote_aggregates(Module &module)
{
    for (Function *function : to_vector(make_pointer_range(module)))
        if (!function->isDeclaration())
            change_signature(*function);
    for (Function &function : module)
        if (!function.isDeclaration())
            Homes(function).demote_all();
}
