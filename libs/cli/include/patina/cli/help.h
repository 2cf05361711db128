#pragma once

#include "patina/cli/program.h"

namespace patina {

/// "--rays INT", or "-o, --output FILE".
std::string usage_of(const Parameter& parameter);

/// The parameter's help, followed by its default and its range.
std::string description_of(const Parameter& parameter);

/// `term`, and beside it `text`, wrapped for a terminal.
std::string help_row(std::string_view term, std::string_view text);

/// All that --help prints.
std::string help_text(const Program& program);

}  // namespace patina
