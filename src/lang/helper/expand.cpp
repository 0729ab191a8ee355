/* A preprocessor with no compiler around it, so it has neither files nor OpenCL's own macros. */
#include "lang/helper/expand.h"

#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Lex/TokenConcatenation.h>

using namespace clang;

namespace
{

using Refuse = void (*)(const char *);

/* Tokens that may be read: so many, and more for each byte of source. A long one counts more. */
constexpr size_t WORK_BASE = 2 << 20, WORK_PER_BYTE = 8;
constexpr unsigned INDENT_MAX = 64;

/* Their meaning is up to the driver. */
const std::string unexpanded =
    "#undef _Pragma\n#undef __FILE__\n#undef __DATE__\n#undef __TIME__\n";

struct Errors : DiagnosticConsumer {
    Refuse refuse = nullptr;

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &d) override
    {
        if (level < DiagnosticsEngine::Error)
            return;
        SmallString<128> why("line ");
        why += std::to_string(d.getSourceManager().getExpansionLineNumber(d.getLocation())) + ": ";
        d.FormatDiagnostic(why);
        refuse(why.c_str());
    }
};

struct Writer : PPCallbacks {
    const SourceManager &sources;
    std::string text;
    unsigned line = 1;

    explicit Writer(const SourceManager &s) : sources(s)
    {
    }

    void put(SourceLocation at, bool blank_before, StringRef word)
    {
        for (const unsigned wanted = sources.getExpansionLineNumber(at); line < wanted; line++)
            text += '\n';
        if (text.empty() || text.back() == '\n')
            text.append(std::min(sources.getExpansionColumnNumber(at) - 1, INDENT_MAX), ' ');
        else if (blank_before)
            text += ' ';
        text += word;
    }

    /* What is not defined here may be one of OpenCL's macros. */
    void MacroUndefined(const Token &name, const MacroDefinition &old,
                        const MacroDirective *) override
    {
        if (old || !sources.isWrittenInMainFile(name.getLocation()))
            return;
        put(name.getLocation(), false, "");
        text.erase(text.find_last_not_of(' ') + 1);
        text += "#undef " + name.getIdentifierInfo()->getName().str();
    }
};

char *write_tokens(Preprocessor &pp)
{
    auto *writer = new Writer(pp.getSourceManager());
    pp.addPPCallbacks(std::unique_ptr<PPCallbacks>(writer));
    const TokenConcatenation glue(pp);
    pp.EnterMainSourceFile();
    Token token{}, last{}, before_last{};
    for (pp.Lex(token); token.isNot(tok::eof); pp.Lex(token)) {
        const bool blank = token.hasLeadingSpace() || token.isAtStartOfLine() ||
                           (last.getLength() > 0 && glue.AvoidConcat(before_last, last, token));
        writer->put(token.getLocation(), blank, pp.getSpelling(token));
        before_last = std::exchange(last, token);
    }
    return strdup(writer->text.c_str());
}

} // namespace

char *expand_macros(const char *prelude, const char *source, Refuse refuse)
{
    Errors errors;
    errors.refuse = refuse;
    DiagnosticsEngine diagnostics(new DiagnosticIDs, new DiagnosticOptions, &errors, false);
    FileManager files({});
    SourceManager sources(diagnostics, files);
    sources.setMainFileID(sources.createFileID(llvm::MemoryBufferRef(source, "kernel.cl")));

    auto spir = std::make_shared<TargetOptions>();
    spir->Triple = "spir64";
    const IntrusiveRefCntPtr<TargetInfo> target(TargetInfo::CreateTargetInfo(diagnostics, spir));
    LangOptions language;
    std::vector<std::string> includes;
    LangOptions::setLangDefaults(language, Language::OpenCL, target->getTriple(), includes);
    HeaderSearch headers(std::make_shared<HeaderSearchOptions>(), sources, diagnostics, language,
                         target.get());
    TrivialModuleLoader modules;
    Preprocessor pp(std::make_shared<PreprocessorOptions>(), diagnostics, language, sources,
                    headers, modules);
    pp.Initialize(*target);
    pp.setPredefines(unexpanded + prelude + "\n");

    const size_t work_max = WORK_BASE + WORK_PER_BYTE * strlen(source);
    size_t work = 0;
    pp.setPreprocessToken(true);
    pp.setTokenWatcher([&](const Token &token) {
        if ((work += 1 + token.getLength() / 16) > work_max)
            refuse("the macros expand to too much");
    });
    return write_tokens(pp);
}
