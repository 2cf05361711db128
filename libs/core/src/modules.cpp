#include "patina/core/modules.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "patina/core/files.h"

namespace patina {

void* module_symbol(const char* name, const char* symbol) {
  // A program that is not installed beside Patina's own has the modules' folder on its search path.
  const std::string file = fmt::format("libpatina_{}.so", name);
  const std::filesystem::path beside = program_folder() / "../lib/patina" / file;
  void* module = dlopen(exists(beside) ? beside.c_str() : file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* function = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (function == nullptr) throw std::runtime_error(fmt::format("{}; install Patina again", dlerror()));
  return function;
}

}  // namespace patina
