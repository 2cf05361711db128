// A MaterialX document as a layer, with its materials at /MaterialX/Materials/NAME as in OpenUSD's usdMtlx. Each holds
// the nodes that feed it, as shaders.
#include "materialx_format.h"

#include <pxr/base/arch/systemInfo.h>
#include <pxr/base/plug/registry.h>
#include <pxr/usd/ar/asset.h>
#include <pxr/usd/ar/resolver.h>
#include <pxr/usd/sdf/fileFormat.h>
#include <pxr/usd/usdShade/shader.h>

#include <pugixml.hpp>
#include <sstream>

#include "write_parts.h"

namespace patina {
namespace {

using pugi::xml_node;

std::string attribute_of(const xml_node& element, const char* name) {
  return element.attribute(name).value();
}

/// Of the nearest element that has it, from this one up.
std::string inherited_attribute(xml_node element, const char* name) {
  while (element && !element.attribute(name)) element = element.parent();
  return attribute_of(element, name);
}

xml_node child_called(const xml_node& parent, const std::string& name) {
  return parent.find_child_by_attribute("name", name.c_str());
}

class MaterialxNetwork {
 public:
  explicit MaterialxNetwork(UsdPrim material) : material_(std::move(material)) {}

  /// Gives `attribute` the value or the connection of an input or an output.
  void follow(const xml_node& port, const UsdAttribute& attribute, int depth = 0) {
    constexpr int deepest = 200;
    if (!port || depth > deepest) return;
    const xml_node scope = port.name() == std::string_view("input") && !is_graph(port.parent()) ? port.parent().parent()
                           : port.name() == std::string_view("input") ? port.root().first_child()
                                                                      : port.parent();
    const std::string output = attribute_of(port, "output");
    if (port.attribute("interfacename"))
      return follow(child_called(scope, attribute_of(port, "interfacename")), attribute, depth + 1);
    if (port.attribute("nodegraph")) {
      const xml_node graph = child_called(port.root().child("materialx"), attribute_of(port, "nodegraph"));
      return follow(output.empty() ? graph.child("output") : child_called(graph, output), attribute, depth + 1);
    }
    if (!port.attribute("nodename")) return set_value(port, attribute);
    if (const xml_node node = child_called(scope, attribute_of(port, "nodename"))) {
      const TfToken name(output.empty() ? "out" : TfMakeValidIdentifier(output));
      attribute.SetConnections({shader(node, depth).CreateOutput(name, attribute.GetTypeName()).GetAttr().GetPath()});
    }
  }

 private:
  static bool is_graph(const xml_node& element) { return element.name() == std::string_view("nodegraph"); }

  /// The reader takes any numbers as four.
  static SdfValueTypeName type_of(const xml_node& port) {
    const std::string type = attribute_of(port, "type");
    return type == "filename" ? SdfValueTypeNames->Asset
           : type == "string" ? SdfValueTypeNames->String
                              : SdfValueTypeNames->Float4;
  }

  static void set_value(const xml_node& port, const UsdAttribute& attribute) {
    std::string text = attribute_of(port, "value");
    if (text.empty()) return;
    if (attribute_of(port, "type").starts_with("color") || attribute_of(port, "type") == "filename") {
      if (const std::string space = inherited_attribute(port, "colorspace"); !space.empty())
        attribute.SetColorSpace(TfToken(space));
    }
    if (attribute.GetTypeName() == SdfValueTypeNames->Asset) {
      attribute.Set(SdfAssetPath(inherited_attribute(port, "fileprefix") + text));
    } else if (attribute.GetTypeName() == SdfValueTypeNames->String) {
      attribute.Set(text);
    } else {
      std::ranges::replace(text, ',', ' ');
      std::istringstream words(text == "true" ? "1" : text);
      GfVec4f numbers(0);
      int count = 0;
      for (float number = 0; count < 4 && words >> number; ++count) numbers[count] = number;
      attribute.Set(count == 1 ? GfVec4f(numbers[0]) : count == 3 ? numbers + GfVec4f::WAxis() : numbers);
    }
  }

  UsdShadeShader shader(const xml_node& node, int depth) {
    if (shaders_.contains(node)) return shaders_[node];
    UsdShadeShader made = shaders_[node] =
        UsdShadeShader::Define(material_.GetStage(), free_path(material_, attribute_of(node, "name")));
    made.SetShaderId(TfToken(std::string("ND_") + node.name() + "_" + attribute_of(node, "type")));
    for (const xml_node& input : node.children("input")) {
      const TfToken name(TfMakeValidIdentifier(attribute_of(input, "name")));
      follow(input, made.CreateInput(name, type_of(input)).GetAttr(), depth + 1);
    }
    return made;
  }

  UsdPrim material_;
  std::map<xml_node, UsdShadeShader> shaders_;
};

}  // namespace

class MaterialxFormat : public SdfFileFormat {
 public:
  MaterialxFormat() : SdfFileFormat(TfToken("mtlx"), TfToken("1.0"), TfToken("usd"), "mtlx") {}

  bool CanRead(const std::string& /*file*/) const override { return true; }

  bool Read(SdfLayer* layer, const std::string& file, bool /*metadata_only*/) const override {
    const std::shared_ptr<ArAsset> asset = ArGetResolver().OpenAsset(ArResolvedPath(file));
    pugi::xml_document document;
    if (!asset || !document.load_buffer(asset->GetBuffer().get(), asset->GetSize()) || !document.child("materialx")) {
      TF_RUNTIME_ERROR("%s is no MaterialX document", file.c_str());
      return false;
    }
    const UsdStageRefPtr stage = UsdStage::CreateInMemory();
    const UsdPrim materials = stage->DefinePrim(SdfPath("/MaterialX/Materials"));
    stage->SetDefaultPrim(materials.GetParent());
    for (const xml_node& item : document.child("materialx").children("surfacematerial")) {
      const auto material = UsdShadeMaterial::Define(stage, free_path(materials, attribute_of(item, "name")));
      MaterialxNetwork(material.GetPrim())
          .follow(child_called(item, "surfaceshader"), material.CreateSurfaceOutput(TfToken("mtlx")).GetAttr());
    }
    layer->TransferContent(stage->GetRootLayer());
    return true;
  }
};

void provide_materialx_format() {
  if (PlugRegistry::GetInstance().GetPluginWithName("usdMtlx")) return;
  PlugRegistry::GetInstance().RegisterPlugins(TfGetPathName(ArchGetExecutablePath()) + "patina-usd.json");
  TfType::Define<MaterialxFormat, TfType::Bases<SdfFileFormat>>().SetFactory<Sdf_FileFormatFactory<MaterialxFormat>>();
}

}  // namespace patina
