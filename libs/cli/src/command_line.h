#pragma once

#include "patina/cli/program.h"

namespace patina {

/// Sets the program's parameters and its typed steps. Parameters that share a name all get the value.
/// Returns false if it printed the help or the version instead. Throws UsageError.
bool parse_command_line(Program& program, int argc, const char* const* argv);

}  // namespace patina
