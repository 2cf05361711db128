#include "stack_planner.h"

#include "patina/core/presets.h"
#include "patina/core/random.h"
#include "patina/core/text.h"
#include "patina/optics/recolour.h"

namespace patina {
namespace {

constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyz0123456789_-";

/// "wax" for "wax", "Wax", "wax#ffe0a0" or "mine/wax.toml".
std::string layer_name(const std::string& text) {
  const MaterialName material(text);
  const std::string typed = material.colour && material.plain.empty() ? "paint" : material.plain;
  std::string name = lower_case(trim(is_path(typed) ? std::filesystem::path(typed).stem().string() : typed));
  if (name.empty() || name.size() > 64 || name.find_first_not_of(name_letters) != std::string::npos) {
    fail("'{}' can't name a layer: use up to 64 plain letters, digits, - and _, and give the material apart", name);
  }
  return name;
}

constexpr std::string_view material_variant_mark = "#v";
constexpr std::string_view layer_variant_mark = "-v";

std::string without_variant(const std::string& name, std::string_view mark) {
  const std::size_t end = name.find_last_not_of("0123456789") + 1;
  return end < name.size() && name.substr(0, end).ends_with(mark) ? name.substr(0, end - mark.size()) : name;
}

/// Whether a layer is "wax", or a later coat of it such as "wax_2".
bool is_coat_of(const std::string& layer, const std::string& name) {
  return layer == name || (layer.starts_with(name + "_") && layer.find_last_not_of("0123456789") == name.size());
}

class StackPlanner : public Planner {
 public:
  StackPlanner(const Step& step, bool resumes, const PlanningContext& context, LayerPlan& plan, ExpressionGraph& graph)
      : step_(step.text),
        key_(step.key),
        resumes_(resumes),
        context_(context),
        catalogue_(context.catalogue),
        plan_(plan),
        graph_(graph),
        base_(plan.base.substr(0, plan.base.find('#'))) {}

  LayerId on_top(const LayerChoice& layer, std::string_view key) override {
    return place(layer, key, plan_.order.size(), resumes_);
  }

  LayerId anywhere(const LayerChoice& layer, std::string_view key) override {
    return place(layer, key, plan_.order.size(), true);
  }

  LayerId over(std::optional<LayerId> under, const LayerChoice& layer, std::string_view key) override {
    const std::size_t rank =
        under ? std::find(plan_.order.begin(), plan_.order.end(), *under) - plan_.order.begin() + 1 : 0;
    return place(layer, key, std::min(rank, plan_.order.size()), true);
  }

  LayerId under(LayerId above, const LayerChoice& layer) override {
    return place(layer, "layer", std::ranges::find(plan_.order, above) - plan_.order.begin(), true);
  }

  FamilyId add_marks(PlannedMarks marks) override {
    MarkFamily& family = marks.family;
    family.name = plan_.prefix + (step_.name().empty() ? "marks" : lower_case(step_.name()).substr(0, 64));
    std::ranges::replace_if(
        family.name, [](char letter) { return name_letters.find(letter) == std::string_view::npos; }, '_');
    family.law.key = key_;
    // A region of steel in a wooden part has no grain.
    if (!plan_.prefix.empty() && plan_.layout.empty()) family.law.grain_stretch = 1;
    family.law.clump_key = random_bits(name_key("clumps"), context_.seed) | 1U;
    // The marks of a map of version 2 stay where they are.
    for (const MarkFamily& stored : catalogue_.marks) {
      if (stored.law.key == key_ && stored.law.clump_key == 0) family.law = stored.law;
    }
    marks.step_name = lower_case(step_.name());
    for (std::size_t i = 0; i < family.zones.size(); ++i) {
      const std::optional<LayerId> layer = marks.layers[i];
      if (!layer) continue;
      family.zones[i].layer = plan_.names[*layer];
      // A layer that these parts lack has no name, and then the zone must not be taken for the base's.
      if (plan_.names[*layer].empty()) family.zones[i].layer.push_back('-');
    }
    family.name = catalogue_.add_family(family);
    reads_shape();
    auto own = std::ranges::find(plan_.marks, family.name, [](const PlannedMarks& other) { return other.family.name; });
    if (own == plan_.marks.end()) own = plan_.marks.emplace(own);
    *own = std::move(marks);
    return own - plan_.marks.begin();
  }

  void lay_out(const std::string& name, const std::string& resolved, bool is_default) override {
    if (is_default && (plan_.has_chosen_layout || !plan_.layout.empty())) return;
    plan_.has_chosen_layout = !is_default;
    plan_.layout = name;
    for (int number = 2;
         !resolved.empty() && catalogue_.layouts.try_emplace(plan_.layout, resolved).first->second != resolved;
         ++number)
      plan_.layout = fmt::format("{}_{}", name, number);
    reads_shape();
  }

  std::string releases(const std::string& matter) override {
    reads_shape();
    return *catalogue_.released.insert(lower_case(trim(matter))).first;
  }

  std::string settles(const std::string& matter) override {
    reads_shape();
    return catalogue_.settled.try_emplace(lower_case(trim(matter)), step_.place_of("matter")).first->first;
  }

  void follows_runs(LayerId layer, float gathering) override {
    // A layer that the water both leaves and takes lies where it is left.
    float& known = plan_.run_gatherings[plan_.names[layer]];
    if (known <= 0) known = gathering;
    if (gathering > 0) graph_.channels.emplace(runs_channel);
  }

  double detail_scale() const override { return context_.detail_scale; }

  /// Before any step is applied.
  void reads_shape() {
    graph_.channels.insert({"position.X", "position.Y", "position.Z", "normal.X", "normal.Y", "normal.Z"});
  }

  LayerId existing(const std::string& name, std::string_view key) override {
    SourceText wanted = step_.place_of(key);
    wanted.text = wanted.blame([&] { return plan_.own_name(plan_.prefix + layer_name(name)); });
    if (const std::optional<LayerId> found = topmost(wanted.text)) return *found;
    catalogue_.wanted_layers.push_back(wanted);
    plan_.names.emplace_back();
    return plan_.names.size() - 1;
  }

  void lists_materials(std::string_view key, const std::string& names) override {
    catalogue_.wanted_materials.emplace_back(step_.place_of(key)).text = names;
  }

  void reads(std::initializer_list<const char*> channels) override {
    graph_.channels.insert(channels.begin(), channels.end());
    graph_.lasting_channels.insert(channels.begin(), channels.end());
  }
  float metres(PatternLength length) const override {
    return static_cast<float>(length.metres(context_.pattern_size_m));
  }
  const std::string& base() const override { return base_; }
  const Climate& climate() const override { return context_.climate; }

  TomlNode preset(std::string_view kind, const std::string& name) override {
    if (name.empty()) fail("there is no base to take the {} from; give one", kind);
    const SourceText& place = step_.place_of(kind);
    return place.blame([&] { return catalogue_.inputs.read(kind, find_preset(kind, name, place.folder)); });
  }

 private:
  std::optional<LayerId> topmost(const std::string& name) const {
    const auto& materials = catalogue_.layer_materials;
    const auto found = std::find_if(plan_.order.rbegin(), plan_.order.rend(), [&](LayerId layer) {
      const std::string& other = plan_.names[layer];
      return is_coat_of(other, name) && materials.contains(name) && materials.at(other) == materials.at(name);
    });
    return found == plan_.order.rend() ? std::nullopt : std::optional(*found);
  }

  std::string material_of(const LayerChoice& layer, const std::string& name, std::string_view key) {
    if (layer.material) {
      const SourceText& place = step_.place_of("material");
      // A colour alone is given to the material that the layer is named after.
      const std::string plain = layer_name(layer.name);
      const bool takes_own =
          layer.material->starts_with('#') && std::ranges::count(preset_names("material"), plain) > 0;
      return place.blame(
          [&] { return catalogue_.add_material((takes_own ? plain : "") + *layer.material, place.folder); });
    }
    const bool is_plain = !is_path(layer.name) && !MaterialName(layer.name).colour;
    if (is_plain && catalogue_.layer_materials.contains(name)) return catalogue_.layer_materials[name];
    return catalogue_.add_material(layer.name, step_.place_of(key).folder);
  }

  LayerId place(const LayerChoice& layer, std::string_view key, std::size_t rank, bool may_be_buried) {
    const LayerId id = find_or_add(layer, key, rank, may_be_buried);
    if (MaterialName(layer.material.value_or(layer.name)).is_own) plan_.look_layer = plan_.names[id];
    return id;
  }

  LayerId find_or_add(const LayerChoice& layer, std::string_view key, std::size_t rank, bool may_be_buried) {
    return step_.place_of(key).blame([&] {
      const std::string usual = plan_.prefix + layer_name(layer.name);
      std::string name = plan_.own_name(usual);
      const std::string material = catalogue_.variant_of(material_of(layer, name, key), plan_.variants);
      const auto is_anothers = [&] {
        const auto taken = catalogue_.layer_materials.find(name);
        return taken != catalogue_.layer_materials.end() && taken->second != material && !topmost(name);
      };
      for (int number = 2; is_anothers(); ++number)
        name = plan_.aliases[usual] = fmt::format("{}{}{}", usual, layer_variant_mark, number);
      catalogue_.add_layer(name, material);
      const std::optional<LayerId> found = topmost(name);
      if (found && (may_be_buried || *found == plan_.order.back())) return *found;

      std::string unique = name;
      for (int coat = 2; std::count(plan_.names.begin(), plan_.names.end(), unique) > 0; ++coat) {
        unique = fmt::format("{}_{}", name, coat);
      }
      catalogue_.add_layer(unique, material);
      plan_.names.push_back(unique);
      return *plan_.order.insert(plan_.order.begin() + static_cast<std::ptrdiff_t>(rank), plan_.names.size() - 1);
    });
  }

  const StepText& step_;
  std::uint32_t key_;
  bool resumes_;
  const PlanningContext& context_;
  Catalogue& catalogue_;
  LayerPlan& plan_;
  ExpressionGraph& graph_;
  std::string base_;  ///< without its colour
};

}  // namespace

Catalogue::Catalogue(Inputs& job_inputs, const ThicknessMap* start) : inputs(job_inputs) {
  if (start == nullptr) return;
  materials = start->header.materials;
  layouts = start->header.layouts;
  marks = start->header.marks;
  for (const Layer& layer : start->layers) add_layer(layer.name, layer.material);
}

std::string Catalogue::add_material(const std::string& name_or_path, const std::filesystem::path& folder) {
  if (materials.contains(name_or_path)) return name_or_path;
  const Material material = load_material(name_or_path, inputs.journal(), folder);
  const std::string& kept = materials.try_emplace(material.name, material.resolved).first->second;
  // A map keeps its presets as they were, and an earlier release wrote the same file out in other words.
  if (kept != material.resolved && is_path(MaterialName(name_or_path).plain) &&
      parse_material(material.name, kept).resolved != material.resolved) {
    fail("two different materials are named '{}'; rename the file {}", material.name, name_or_path);
  }
  return material.name;
}

std::optional<std::string> Catalogue::stain_of(const std::string& base) const {
  if (base.empty()) return std::nullopt;
  std::optional<std::string> stain = parse_material(base, materials.at(base)).stain;
  // A map before version 3 stored its presets without one.
  if (stain || std::ranges::count(preset_names("material"), base) == 0) return stain;
  return load_material(base, inputs.journal()).stain;
}

std::string Catalogue::variant_of(const std::string& material, const Settings& variants) {
  const std::string plain = without_variant(material, material_variant_mark);
  const auto variant = variants.find(plain);
  const std::string& key = variant == variants.end() ? plain : variant->second;
  materials.try_emplace(key, materials.at(material));
  return key;
}

void Catalogue::tint(const std::string& material, const std::string& resolved, Settings& variants) {
  std::string key = variants.contains(material) ? variants[material] : material;
  const auto is_anothers = [&] {
    return tints.contains(key) ? tints[key] != resolved : key != material && materials.contains(key);
  };
  for (int number = 2; !variants.contains(material) && is_anothers(); ++number)
    key = fmt::format("{}{}{}", material, material_variant_mark, number);
  tints[key] = resolved;
  if (key != material) variants[material] = key;
}

void Catalogue::add_layer(const std::string& name, const std::string& material) {
  const auto [entry, is_new] = layer_materials.try_emplace(name, material);
  if (entry->second != material) {
    fail("the layer '{}' is already made of {}; give the layer of {} another name", name, entry->second, material);
  }
  if (is_new) layers.push_back(name);
  if (layers.size() > max_layers) fail("the limit is {} layers", max_layers);
}

std::string Catalogue::add_family(MarkFamily family) {
  const std::string name = family.name;
  for (int count = 2;; ++count) {
    const auto known = std::ranges::find(marks, family.name, &MarkFamily::name);
    if (known == marks.end()) {
      if (marks.size() == max_mark_families) fail("the limit is {} families of marks", max_mark_families);
      marks.push_back(family);
      break;
    }
    if (*known == family || (known->law.key == family.law.key && !planned_families_.contains(family.name))) {
      *known = family;
      break;
    }
    family.name = fmt::format("{}_{}", name, count);
  }
  return *planned_families_.insert(family.name).first;
}

LayerPlan stored_plan(const Stack& stack, const Catalogue& catalogue) {
  LayerPlan plan{stack.base, stack.layers, {}};
  plan.run_gatherings = stack.run_gatherings;
  plan.layout = stack.layout;
  std::vector<std::string> materials{stack.base};
  for (const std::string& name : stack.layers) {
    plan.order.push_back(plan.order.size());
    materials.push_back(catalogue.layer_materials.at(name));
    const std::string usual = without_variant(name, layer_variant_mark);
    if (catalogue.layer_materials.contains(usual) && std::ranges::count(stack.layers, usual) == 0)
      plan.aliases[usual] = name;
  }
  for (const std::string& material : materials) {
    const std::string plain = without_variant(material, material_variant_mark);
    if (plain != material) plan.variants[plain] = material;
  }
  return plan;
}

PlannedMarks stored_marks(const MarkFamily& family, const LayerPlan& plan) {
  PlannedMarks planned{{family.name, family.law, {}}, {}, family.name};
  for (const MarkZone& zone : family.zones) {
    const LayerId layer = std::ranges::find(plan.names, zone.layer) - plan.names.begin();
    if (layer == plan.names.size()) continue;
    planned.family.zones.push_back(zone);
    planned.layers.emplace_back(layer);
  }
  return planned;
}

void plan_step(Step& step, bool resumes, const PlanningContext& context, LayerPlan& plan, ExpressionGraph& graph) {
  StackPlanner planner(step, resumes, context, plan, graph);
  step.text.op.blame([&] { step.op->plan(planner); });
  if (!step.options.granularity) return;
  step.cell_m = planner.metres(*step.options.granularity);
  // Cells are made when a step first asks for them, so these must last.
  planner.reads({"position.X", "position.Y", "position.Z", "normal.X", "normal.Y", "normal.Z"});
}

}  // namespace patina
