#include "shader_inputs.h"

namespace patina {

bool ShaderInputs::is(const char* kind) const {
  TfToken id;
  UsdShadeShader(prim).GetShaderId(&id);
  return id.GetString().find(kind) != std::string::npos;
}

UsdAttribute ShaderInputs::producer(const char* input) const {
  const auto direct = [](const UsdPrim& shader, const char* name) {
    const UsdShadeInput port = UsdShadeShader(shader).GetInput(TfToken(name));
    const UsdShadeAttributeVector found = port ? port.GetValueProducingAttributes() : UsdShadeAttributeVector();
    return found.empty() ? UsdAttribute() : found.front();
  };
  const UsdAttribute found = direct(prim, input);
  const bool is_constant = found && ShaderInputs{found.GetPrim(), time}.is("ND_constant");
  return is_constant ? direct(found.GetPrim(), "value") : found;
}

std::optional<ShaderInputs> ShaderInputs::feed(const char* input) const {
  const UsdAttribute found = producer(input);
  if (!found || !UsdShadeOutput::IsOutput(found)) return std::nullopt;
  return {{found.GetPrim(), time, found.GetBaseName()}};
}

VtValue ShaderInputs::value(const char* input) const {
  VtValue held;
  if (const UsdAttribute found = producer(input); found && !UsdShadeOutput::IsOutput(found)) found.Get(&held, time);
  return held;
}

std::string ShaderInputs::text(const char* input) const {
  return VtValue::Cast<std::string>(value(input)).GetWithDefault<std::string>();
}

GfVec4f ShaderInputs::numbers(const char* input, float absent) const {
  const VtValue held = value(input);
  GfVec4f all(absent);
  const auto take = [&]<class T>(const T&) {
    const VtValue cast = VtValue::Cast<T>(held);
    if (!cast.IsEmpty()) std::copy_n(cast.UncheckedGet<T>().data(), T::dimension, all.data());
  };
  take(GfVec2f());
  take(GfVec3f());
  take(GfVec4f());
  if (const VtValue cast = VtValue::Cast<float>(held); !cast.IsEmpty()) all = GfVec4f(cast.UncheckedGet<float>());
  for (int i = 0; i < 4; ++i) all[i] = std::isfinite(all[i]) ? all[i] : absent;
  return all;
}

}  // namespace patina
