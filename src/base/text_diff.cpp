#include <cstring>
#include <dtl/dtl.hpp>
#include <sstream>

extern "C" {
#include "base/text_diff.h"
}

static std::vector<std::string> lines_of(const char *text)
{
    std::vector<std::string> lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);)
        lines.push_back(line);
    return lines;
}

char *diff_unified(const char *before, const char *after, const char *before_name,
                   const char *after_name)
{
    dtl::Diff<std::string> diff(lines_of(before), lines_of(after));
    diff.compose();
    diff.composeUnifiedHunks();
    std::ostringstream out;
    out << "--- " << before_name << "\n+++ " << after_name << '\n';
    diff.printUnifiedFormat(out);
    return strdup(out.str().c_str()) ?: throw std::bad_alloc();
}
