#pragma once

#include <string_view>

namespace patina {

/// Throws if `bytes` is more than the machine has, or than the process's limit allows. `job` completes the message
/// "... needs about 30 GB", and `mend` says what to lower.
void require_memory(double bytes, std::string_view job, std::string_view mend);

}  // namespace patina
