#pragma once

// Code that calls a library which is slow to load is in a module, which is loaded when it is first needed.
namespace patina {

/// A function of `libpatina_NAME.so`. A broken installation is no fault of the input, so it throws a runtime_error and
/// not an Error, which might only leave a texture out.
void* module_symbol(const char* name, const char* symbol);

template <class Function>
Function* module_function(const char* name, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(name, symbol));
}

}  // namespace patina
