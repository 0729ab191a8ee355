#include "check/engine/decode/unit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/SourceManagerInternals.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <cstring>
#include <functional>
#include <map>

#include "check/engine/decode/module.h"

using Place = std::pair<uint32_t, uint32_t>;

struct unit {
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;
    std::map<Place, Place> const_ends; // from the name of a const variable
};

namespace
{

// It is never opened, and no #include finds anything beside it.
const char source_path[] = "/nonexistent/kernel.cl";
// IR does not say which vectors have a sign. So their operators are moved to the same places in a
// copy of the source with this name, which their instructions' debug locations then give away.
const char signed_path[] = "signed-vectors";

struct FirstError : clang::DiagnosticConsumer {
    std::string text;
    uint32_t line = 0;

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic &d) override
    {
        DiagnosticConsumer::HandleDiagnostic(level, d);
        if (level < clang::DiagnosticsEngine::Error || !text.empty())
            return;
        llvm::SmallString<128> message;
        d.FormatDiagnostic(message);
        text = message.str();
        if (d.hasSourceManager() && d.getLocation().isValid())
            line = d.getSourceManager().getExpansionLineNumber(d.getLocation());
    }
};

bool is_real_arithmetic(const clang::Expr *e)
{
    const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(e->IgnoreParenImpCasts());
    return binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp()) &&
           binary->getType()->hasFloatingRepresentation();
}

// Holds code generation back until all is parsed and marked.
class Generator : public clang::ASTConsumer
{
    clang::CompilerInstance &compiler;
    unit &result;
    std::unique_ptr<clang::CodeGenerator> real;
    std::vector<std::function<void()>> held;
    std::vector<clang::Stmt *> unmarked;
    clang::FileID copy;

    void collect(clang::Decl *d)
    {
        auto *function = llvm::dyn_cast<clang::FunctionDecl>(d);
        if (function && function->doesThisDeclarationHaveABody())
            unmarked.push_back(function->getBody());
        else if (auto *outer = llvm::dyn_cast<clang::DeclContext>(d))
            for (clang::Decl *inner : outer->decls())
                collect(inner);
    }

    clang::SourceLocation in_copy(clang::SourceLocation at)
    {
        clang::SourceManager &files = compiler.getSourceManager();
        const auto [file, offset] = files.getDecomposedExpansionLoc(at);
        if (file != files.getMainFileID())
            return at;
        if (copy.isInvalid())
            copy = files.createFileID(
                llvm::MemoryBuffer::getMemBuffer(files.getBufferData(file), signed_path));
        return files.getComposedLoc(copy, offset);
    }

    Place place_of(clang::SourceLocation at) const
    {
        const clang::SourceManager &files = compiler.getSourceManager();
        return { files.getExpansionLineNumber(at), files.getExpansionColumnNumber(at) };
    }

    void note_constants(const clang::DeclStmt &statement)
    {
        for (const clang::Decl *d : statement.decls()) {
            const auto *v = llvm::dyn_cast<clang::VarDecl>(d);
            if (!v || compiler.getLangOpts().CPlusPlus ||
                !compiler.getASTContext().getBaseElementType(v->getType()).isConstQualified())
                continue;
            const auto end = compiler.getSourceManager().getExpansionRange(v->getEndLoc()).getEnd();
            // What one macro declares cannot be told apart.
            if (v->getLocation().isFileID())
                result.const_ends[place_of(v->getLocation())] = place_of(end);
        }
    }

    // Clang would fold 1.0f / 3, which a device may work out at run time, with all its latitude. An
    // operand that is read from a compound literal keeps the operation.
    void keep_unfolded(clang::BinaryOperator &operation)
    {
        clang::ASTContext &context = compiler.getASTContext();
        clang::Expr *right = operation.getRHS();
        if (!is_real_arithmetic(&operation) || operation.isInstantiationDependent() ||
            is_real_arithmetic(operation.getLHS()) || is_real_arithmetic(right) ||
            !right->isEvaluatable(context) || !operation.getLHS()->isEvaluatable(context))
            return;
        const clang::QualType type = context.removeAddrSpaceQualType(right->getType());
        const clang::QualType stored =
            context.getAddrSpaceQualType(type, clang::LangAS::opencl_private);
        auto *literal = new (context) clang::CompoundLiteralExpr(
            right->getBeginLoc(), context.getTrivialTypeSourceInfo(stored), stored,
            clang::VK_LValue, right, false);
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the context owns it
        operation.setRHS(clang::ImplicitCastExpr::Create(context, type, clang::CK_LValueToRValue,
                                                         literal, nullptr, clang::VK_PRValue, {}));
    }

    void mark(clang::Stmt *s)
    {
        if (auto *operation = llvm::dyn_cast<clang::BinaryOperator>(s))
            keep_unfolded(*operation);
        const auto *e = llvm::dyn_cast<clang::Expr>(s);
        const bool is_signed = e && !e->getType().isNull() && e->getType()->isVectorType() &&
                               e->getType()->hasSignedIntegerRepresentation();
        if (auto *binary = llvm::dyn_cast<clang::BinaryOperator>(s); binary && is_signed)
            binary->setOperatorLoc(in_copy(binary->getOperatorLoc()));
        else if (auto *unary = llvm::dyn_cast<clang::UnaryOperator>(s); unary && is_signed)
            unary->setOperatorLoc(in_copy(unary->getOperatorLoc()));
        else if (const auto *declarations = llvm::dyn_cast<clang::DeclStmt>(s))
            note_constants(*declarations);
        for (clang::Stmt *child : s->children())
            if (child)
                unmarked.push_back(child);
    }

  public:
    Generator(clang::CompilerInstance &instance, unit &into)
        : compiler(instance), result(into),
          real(clang::CreateLLVMCodeGen(
              instance.getDiagnostics(), "kernel", &instance.getVirtualFileSystem(),
              instance.getHeaderSearchOpts(), instance.getPreprocessorOpts(),
              instance.getCodeGenOpts(), into.context))
    {
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *d : group)
            collect(d);
        held.emplace_back([this, group] { real->HandleTopLevelDecl(group); });
        return true;
    }

    void HandleInlineFunctionDefinition(clang::FunctionDecl *d) override
    {
        held.emplace_back([this, d] { real->HandleInlineFunctionDefinition(d); });
    }

    void HandleTagDeclDefinition(clang::TagDecl *d) override
    {
        held.emplace_back([this, d] { real->HandleTagDeclDefinition(d); });
    }

    void CompleteTentativeDefinition(clang::VarDecl *d) override
    {
        held.emplace_back([this, d] { real->CompleteTentativeDefinition(d); });
    }

    void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *d) override
    {
        held.emplace_back([this, d] { real->HandleCXXStaticMemberVarInstantiation(d); });
    }

    void HandleTranslationUnit(clang::ASTContext &context) override
    {
        if (compiler.getDiagnostics().hasErrorOccurred())
            return;
        // Places are those of the text, whatever #line says.
        compiler.getSourceManager().getLineTable().clear();
        while (!unmarked.empty()) {
            clang::Stmt *s = unmarked.back();
            unmarked.pop_back();
            mark(s);
        }
        real->Initialize(context);
        for (const auto &step : held)
            step();
        real->HandleTranslationUnit(context);
        result.module.reset(real->ReleaseModule());
    }
};

struct Action : clang::ASTFrontendAction {
    unit &result;

    explicit Action(unit &into) : result(into)
    {
    }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef) override
    {
        return std::make_unique<Generator>(compiler, result);
    }
};

// What stays an expression, and is more than an address, becomes instructions.
void expand_constants(llvm::Instruction &user, const llvm::DataLayout &layout)
{
    for (llvm::Use &use : user.operands()) {
        auto *constant = llvm::dyn_cast<llvm::Constant>(use.get());
        if (!constant ||
            !(llvm::isa<llvm::ConstantExpr>(constant) || constant->containsConstantExpression()))
            continue;
        int64_t offset;
        if (ir_constant_base(llvm::wrap(user.getModule()), llvm::wrap(constant), &offset))
            continue;
        use.set(llvm::ConstantFoldConstant(constant, layout));
        auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(use.get());
        if (!expression)
            continue;
        auto *phi = llvm::dyn_cast<llvm::PHINode>(&user);
        llvm::Instruction *made =
            expression->getAsInstruction(phi ? phi->getIncomingBlock(use)->getTerminator() : &user);
        made->setDebugLoc(user.getDebugLoc());
        use.set(made);
        expand_constants(*made, layout);
    }
}

// Working one out takes as long as compiling a small kernel, and a reduction asks for the same.
std::shared_ptr<clang::CompilerInvocation> invocation_for(const char *const *arguments,
                                                          size_t count, FirstError &errors)
{
    static std::vector<std::string> last_arguments;
    static std::shared_ptr<clang::CompilerInvocation> last;
    const std::vector<std::string> given(arguments, arguments + count);
    if (!last || given != last_arguments) {
        std::vector<const char *> all{ "clang" };
        all.insert(all.end(), arguments, arguments + count);
        all.insert(all.end(),
                   { "-O1", "-g", "-gdwarf-4", "-gcolumn-info", "-ffp-contract=fast",
                     "-fno-discard-value-names", "-fno-caret-diagnostics", "-w", source_path });
        clang::CreateInvocationOptions options;
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the engine owns them
        options.Diags = clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions,
                                                                   &errors, false);
        last = clang::createInvocation(all, options);
        last_arguments = given;
    }
    return last ? std::make_shared<clang::CompilerInvocation>(*last) : nullptr;
}

const llvm::Metadata *metadata_operand(LLVMValueRef function, const char *kind, uint32_t index)
{
    const llvm::MDNode *node = llvm::unwrap<llvm::Function>(function)->getMetadata(kind);
    return node && index < node->getNumOperands() ? node->getOperand(index).get() : nullptr;
}

unit *finish(std::unique_ptr<unit> result)
{
    for (llvm::Function &function : *result->module)
        for (llvm::BasicBlock &block : function)
            for (llvm::Instruction &instruction : block)
                expand_constants(instruction, result->module->getDataLayout());
    return result.release();
}

} // namespace

struct unit *unit_compile(const char *source, const char *const *arguments, size_t count,
                          uint32_t *ret_line, char **ret_error)
{
    auto result = std::make_unique<unit>();
    FirstError errors;
    if (auto invocation = invocation_for(arguments, count, errors)) {
        invocation->getFrontendOpts().DisableFree = false;
        invocation->getPreprocessorOpts().addRemappedFile(
            source_path, llvm::MemoryBuffer::getMemBuffer(source, source_path).release());
        clang::CompilerInstance compiler;
        compiler.setInvocation(invocation);
        compiler.createDiagnostics(&errors, false);
        Action action(*result);
        compiler.ExecuteAction(action);
    }
    if (!result->module || !errors.text.empty()) {
        *ret_line = errors.line;
        *ret_error = strdup(errors.text.empty() ? "clang gave no code" : errors.text.c_str());
        return nullptr;
    }
    return finish(std::move(result));
}

struct unit *unit_read(const void *bitcode, size_t size, char **ret_error)
{
    auto result = std::make_unique<unit>();
    const llvm::MemoryBufferRef bytes({ static_cast<const char *>(bitcode), size }, "module");
    auto module = llvm::parseBitcodeFile(bytes, result->context);
    if (!module) {
        *ret_error = strdup(llvm::toString(module.takeError()).c_str());
        return nullptr;
    }
    result->module = std::move(*module);
    module_adapt(*result->module);
    return finish(std::move(result));
}

void unit_free(struct unit *unit)
{
    delete unit;
}

LLVMModuleRef unit_module(const struct unit *unit)
{
    return llvm::wrap(unit->module.get());
}

bool unit_declaration(const struct unit *unit, LLVMValueRef instruction, struct declaration *ret)
{
    const auto *call = llvm::dyn_cast<llvm::DbgDeclareInst>(llvm::unwrap(instruction));
    if (!call || !call->getAddress())
        return false;
    const llvm::StringRef name = call->getVariable()->getName();
    const auto end =
        unit->const_ends.find({ call->getDebugLoc().getLine(), call->getDebugLoc().getCol() });
    const Place last = end == unit->const_ends.end() ? Place() : end->second;
    *ret = { llvm::wrap(call->getAddress()), name.data(), name.size(), last.first, last.second };
    return true;
}

bool ir_must_not_wrap(LLVMValueRef instruction)
{
    const auto *i = llvm::unwrap<llvm::Instruction>(instruction);
    return i->hasNoSignedWrap() || (i->getType()->isVectorTy() && i->getDebugLoc() &&
                                    i->getDebugLoc()->getFilename().endswith(signed_path));
}

bool ir_must_not_carry(LLVMValueRef instruction)
{
    return llvm::unwrap<llvm::Instruction>(instruction)->hasNoUnsignedWrap();
}

struct fast_math ir_fast_math(LLVMValueRef instruction)
{
    const auto *real = llvm::dyn_cast<llvm::FPMathOperator>(llvm::unwrap(instruction));
    if (!real)
        return {};
    return { real->hasNoNaNs(), real->hasNoInfs(), real->hasNoSignedZeros(),
             real->hasAllowReassoc() || real->hasAllowReciprocal() || real->hasApproxFunc() };
}

bool ir_may_contract(LLVMValueRef instruction)
{
    return llvm::unwrap<llvm::Instruction>(instruction)->hasAllowContract();
}

const char *ir_metadata_text(LLVMValueRef function, const char *kind, uint32_t index,
                             size_t *ret_length)
{
    const auto *text =
        llvm::dyn_cast_or_null<llvm::MDString>(metadata_operand(function, kind, index));
    *ret_length = text ? text->getLength() : 0;
    return text ? text->getString().data() : nullptr;
}

uint64_t ir_metadata_number(LLVMValueRef function, const char *kind, uint32_t index)
{
    const auto *number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
        metadata_operand(function, kind, index));
    return number ? number->getZExtValue() : 0;
}

LLVMValueRef ir_constant_base(LLVMModuleRef module, LLVMValueRef pointer, int64_t *ret_offset)
{
    const llvm::DataLayout &layout = llvm::unwrap(module)->getDataLayout();
    const llvm::Value *value = llvm::unwrap(pointer);
    if (!value->getType()->isPointerTy())
        return nullptr;
    llvm::APInt offset(layout.getIndexTypeSizeInBits(value->getType()), 0);
    const llvm::Value *base = value->stripAndAccumulateConstantOffsets(layout, offset, true);
    *ret_offset = offset.getSExtValue();
    return llvm::isa<llvm::GlobalVariable>(base) ? llvm::wrap(base) : nullptr;
}

uint64_t ir_real_constant(LLVMValueRef constant)
{
    return llvm::unwrap<llvm::ConstantFP>(constant)->getValueAPF().bitcastToAPInt().getZExtValue();
}

void ir_wide_constant(LLVMValueRef constant, uint64_t *ret_words)
{
    const llvm::APInt &value = llvm::unwrap<llvm::ConstantInt>(constant)->getValue();
    ret_words[0] = value.extractBitsAsZExtValue(64, 0);
    ret_words[1] = value.extractBitsAsZExtValue(64, 64);
}

uint32_t ir_parameter_alignment(LLVMValueRef parameter)
{
    const llvm::MaybeAlign alignment = llvm::unwrap<llvm::Argument>(parameter)->getParamAlign();
    return alignment ? alignment->value() : 0;
}

uint32_t ir_argument_alignment(LLVMValueRef call, uint32_t index)
{
    return llvm::unwrap<llvm::CallInst>(call)->getParamAlign(index).valueOrOne().value();
}

LLVMTypeRef ir_parameter_pointee(LLVMValueRef parameter)
{
    return llvm::wrap(llvm::unwrap<llvm::Argument>(parameter)->getPointeeInMemoryValueType());
}
