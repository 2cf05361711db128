#include "plan.h"

#include "exemplars.h"
#include "material_list.h"
#include "patina/core/presets.h"
#include "patina/core/random.h"
#include "patina/core/text.h"
#include "patina/optics/material.h"
#include "patina/optics/recolour.h"
#include "patina/recipe/releases.h"
#include "region_stacks.h"

namespace patina {
namespace {

/// A gauge that was given holds through later growth, until another is.
void set_gauge(const Recipe& recipe, Stack& stack) {
  const auto declared = recipe.declarations.find("gauge");
  if (declared == recipe.declarations.end()) return;
  const bool was_set = declared->second.was_set;
  if (declared->second.type != ParameterType::length || (stack.is_hollow && !was_set)) return;
  stack.gauge_um = static_cast<float>(1e6 * parse<Length>(recipe.parameters.at("gauge").text).metres);
  stack.is_hollow = was_set;
}

constexpr std::string_view metal_prefix = "metal-";

template <class T>
bool holds(const std::vector<T>& list, const T& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

NodeId add_layer_thickness(ExpressionGraph& graph, const LayerPlan& layers, const std::string& name) {
  const LayerId layer = std::find(layers.names.begin(), layers.names.end(), name) - layers.names.begin();
  if (layer == layers.names.size()) return graph.constant(0, Dimension::micrometres);
  const auto kernel = [layer](const Block& block) { copy_from(block.moment.strata->thickness_um[layer])(block); };
  return graph.add({.key = "layer " + name,
                    .prepare = [kernel](Region& /*region*/) { return kernel; },
                    .dimension = Dimension::micrometres,
                    .varies = true});
}

/// Keeps a group's steps to its share of the texture. A coat with the asset's own material must lie on both shares.
void confine(PartGroup& group, Compiler& compiler) {
  const char* share =
      group.share == PartShare::metal ? "smoothstep(0.3, 0.7, own_metalness)" : "smoothstep(0.7, 0.3, own_metalness)";
  const NodeId mask = compiler.compile({share, "the texture's metalness"}, 0);
  const bool has_own_coat = group.share == PartShare::other && !group.layers.look_layer.empty();
  bool is_preparing = true;
  for (Step& step : group.steps) {
    is_preparing = is_preparing && !step.is_timed();
    if (has_own_coat && (is_preparing || step.next_event(-1) == 0.0)) continue;
    step.fields["where"] = apply_symbol(group.graph, "*", {step.fields["where"], mask});
  }
}

/// Of the `count` steps that a recipe has once its processes are written out.
std::size_t steps_before_overlay(const Recipe& recipe, std::size_t count) {
  if (!recipe.first_overlay || *recipe.first_overlay >= recipe.steps.size()) return count;
  Recipe own = recipe;
  own.steps.resize(*recipe.first_overlay);
  return expand_processes(own).steps.size();
}

}  // namespace

Growth::Plan::Plan(const GrowthOptions& options, SurfaceHeader surface_header,
                   std::shared_ptr<const ThicknessMap> start_map, Journal& journal)
    : surface(std::move(surface_header)),
      start(std::move(start_map)),
      inputs(journal),
      catalogue(inputs, start.get()),
      assignment(assign_recipes(options, surface.parts, start ? &start->header : nullptr, inputs)) {
  if (options.steps.size() > max_steps) fail_usage("the limit is {} steps", max_steps);
  if (start) header = start->header;
  if (start && header.stacks.size() != surface.parts.size()) fail("the thickness map's parts are not the surface's");
  header.stacks.resize(surface.parts.size());
  for (std::size_t part = header.rest_frames.size(); part < surface.parts.size(); ++part) {
    header.rest_frames.push_back(baked_rest_frame(surface, part));
  }
  header.seed = options.seed.value_or(header.seed);
  header.surface_path = header.surface_hash = header.job_hash = "";
  if (!assignment.rules.empty()) header.parameters["part"] = join(assignment.rules, "; ");
  if (!assignment.verdicts.empty()) header.parameters["chosen"] = join(assignment.verdicts, "; ");
  choose_climate(options.climate);
  choose_pattern_size(options);
  for (const std::string& text : options.masks) {
    const auto [name, file] = split_assignment({text, "--mask", true}, "NAME=FILE");
    std::string own = expression_name(name);
    for (const Recipe& recipe : assignment.recipes) {
      own = find_parameter(recipe, name, journal).value_or(own);
    }
    masks.erase(own);
    masks.try_emplace(own, file, surface.parts, inputs);
    header.parameters["mask." + expression_name(name)] = std::filesystem::path(file.text).filename().string();
  }
  add_painted_parameters();
  if (!options.older.empty()) header.parameters["older"] = older.emplace(options.older, surface.parts, inputs).label();
  if (options.strokes) strokes.emplace(*options.strokes, header, inputs);

  find_regions();
  group_parts();
  group_regions();
  if (options.base && std::ranges::count(groups, std::size_t{0}, &PartGroup::recipe) == 0) {
    journal.warn("--base does nothing, since each part has a recipe of its own");
  }
  std::vector<StepText> typed_steps;
  std::transform(options.steps.begin(), options.steps.end(), std::back_inserter(typed_steps), step_text);
  std::size_t longest = 0;
  for (const Recipe& recipe : assignment.recipes) longest = std::max(longest, expand_processes(recipe).steps.size());
  const int first_typed = header.step_count + static_cast<int>(longest);
  for (PartGroup& group : groups) plan_steps(group, typed_steps, first_typed);
  for (PartGroup& group : groups) {
    const bool is_spared = group.steps.empty() && group.layers.base.empty() && group.layers.order.empty();
    if (strokes && !is_spared) plan_strokes(group, *strokes);
  }
  for (const StepText& text : typed_steps)
    header.history.push_back(parse_step(text, assignment.recipes[0].parameters).line);
  header.step_count = first_typed + static_cast<int>(typed_steps.size());
  for (const SourceText& wanted : catalogue.wanted_layers) {
    if (!holds(catalogue.layers, wanted.text)) wanted.reject(unknown_name("layer", wanted.text, catalogue.layers));
  }
  set_stacks(options.look);
  for (const SourceText& wanted : catalogue.wanted_materials)
    wanted.blame([&] { MaterialList(wanted.text).checked(header.stacks, catalogue.layer_materials); });
  find_carried();

  std::set<std::string> used_masks;
  for (PartGroup& group : groups) compile(group, used_masks);
  for (const std::string& name : names_of(masks)) {
    if (!used_masks.contains(name)) journal.warn(fmt::format("--mask: no expression uses '{}'", name));
  }
  header.materials = catalogue.materials;
  header.layouts = catalogue.layouts;
  for (const auto& [material, resolved] : catalogue.tints) {
    if (header.materials.contains(material)) header.materials[material] = resolved;
  }
  add_exemplars(options, {surface.parts, groups, catalogue.tints, catalogue.layer_materials}, header, inputs,
                assignment.verdicts);
  for (Stack& stack : header.stacks) combine_regions(stack, catalogue);
  header.materials.insert(catalogue.materials.begin(), catalogue.materials.end());
  header.marks = catalogue.marks;
  for (const auto& [name, hash] : inputs.hashes()) header.inputs[name] = hash;
}

void Growth::Plan::choose_pattern_size(const GrowthOptions& options) {
  std::string& stored = header.parameters["pattern-size"];
  const Length diagonal{surface.diagonal_m()};
  pattern_size_m = options.pattern_size.value_or(stored.empty() ? diagonal : parse<Length>(stored)).metres;
  // As it will be read back, so that growing a map further uses the very same size.
  pattern_size_m = parse<Length>(format_value(Length{pattern_size_m})).metres;
  stored = format_value(Length{pattern_size_m});
}

/// A --mask of the same name wins.
void Growth::Plan::add_painted_parameters() {
  for (const Recipe& recipe : assignment.recipes) {
    for (const auto& [name, value] : recipe.parameters) {
      if (!recipe.declarations.at(name).is_painted(value)) continue;
      masks.try_emplace(name, SourceText{(value.folder / trim(value.text)).string(), value.origin, value.is_flag},
                        surface.parts, inputs);
    }
  }
}

void Growth::Plan::tint_materials(const Recipe& recipe, LayerPlan& layers) {
  std::map<std::string, SourceText> tinters;
  for (const auto& [name, value] : recipe.parameters) {
    for (const auto& [material, resolved] : recipe.declarations.at(name).tinted_materials(value, inputs.journal())) {
      const auto [first, is_first] = tinters.try_emplace(material, value);
      if (is_first) {
        catalogue.tint(material, resolved, layers.variants);
      } else if (first->second.text != value.text) {
        value.reject(
            fmt::format("{} has one colour on a part, and is given another at {}", material, first->second.origin));
      }
    }
  }
}

void Growth::Plan::group_parts() {
  for (std::size_t part = 0; part < surface.parts.size(); ++part) {
    if (surface.parts[part].occluder) continue;
    join_group(part, assignment.part_recipes[part],
               assignment.metal_recipes[part] ? PartShare::other : PartShare::whole);
  }
  for (std::size_t part = 0; part < surface.parts.size(); ++part) {
    if (const auto recipe = assignment.metal_recipes[part]) join_group(part, *recipe, PartShare::metal);
  }
}

void Growth::Plan::join_group(std::size_t part, std::size_t recipe, PartShare share, const std::string& region) {
  Stack stack = own_stack(part, region);
  stack.regions.clear();
  stack.keeps_look = true;
  stack.look_layer.clear();
  stack.recipe.clear();
  const auto is_anothers = [&](const std::string& name) {
    return share != PartShare::whole && name.starts_with(metal_prefix) != (share == PartShare::metal);
  };
  std::erase_if(stack.layers, is_anothers);
  std::erase_if(stack.marks, is_anothers);
  auto group = std::ranges::find_if(groups, [&](const PartGroup& other) {
    return other.recipe == recipe && other.share == share && other.start == stack;
  });
  if (group == groups.end()) {
    group = groups.emplace(group);
    group->recipe = recipe;
    group->share = share;
    group->painted = region;
    group->start = stack;
    group->has_part.resize(surface.parts.size());
  }
  group->has_part[part] = true;
}

void Growth::Plan::plan_steps(PartGroup& group, const std::vector<StepText>& typed_steps, int first_typed) {
  const Recipe& recipe = assignment.recipes[group.recipe];
  const std::string label = assignment.labels[group.recipe].empty() ? "" : assignment.labels[group.recipe] + ": ";
  group.layers = stored_plan(group.start, catalogue);
  tint_materials(recipe, group.layers);
  if (group.share == PartShare::metal) group.layers.prefix = metal_prefix;
  if (!group.painted.empty()) group.layers.prefix = region_prefix(group.painted);
  if (!group.start.layout.empty() || !group.start.marks.empty()) {
    group.graph.vectors("position");
    group.graph.vectors("normal");
  }
  for (const std::string& name : group.start.marks) {
    group.layers.marks.push_back(
        stored_marks(*std::ranges::find(catalogue.marks, name, &MarkFamily::name), group.layers));
  }
  if (const std::optional<Reference>& base = recipe.base) {
    const SourceText name =
        substitute({base->name.text, base->name.origin, base->name.is_flag, base->folder}, recipe.parameters);
    const std::string material = name.blame([&] { return catalogue.add_material(name.text, name.folder); });
    group.layers.base = catalogue.variant_of(material, group.layers.variants);
    group.takes_own_base = MaterialName(name.text).is_own;
  }
  for (const auto& [name, value] : recipe.parameters) {
    if (!value.text.empty()) header.parameters[fmt::format("{}set.{}", label, name)] = value.text;
  }

  std::vector<Step> steps;
  group.expanded = expand_processes(recipe);
  const std::size_t own_count = group.expanded.steps.size();
  for (const ExpandedStep& step : group.expanded.steps) {
    steps.push_back(parse_step(step.text, *step.parameters));
    steps.back().masks = step.masks;
  }
  for (const StepText& text : typed_steps) steps.push_back(parse_step(text, assignment.recipes[0].parameters));
  const auto first_timed = std::find_if(steps.begin(), steps.end(), [](const Step& step) { return step.is_timed(); });
  const std::size_t preparing = first_timed == steps.end() ? 0 : first_timed - steps.begin();

  const bool is_first_of_recipe = &group == &*std::find_if(groups.begin(), groups.end(), [&](const PartGroup& other) {
    return other.recipe == group.recipe;
  });
  const std::size_t first_overlay = own_count > 0 || start ? steps_before_overlay(recipe, own_count) : steps.size();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    Step& step = steps[i];
    if (i == first_overlay) group.layers.first_overlay = group.layers.names.size();
    const bool is_typed = i >= own_count;
    const std::size_t position = is_typed ? first_typed + i - own_count : header.step_count + i;
    step.key = random_bits(header.seed, step.options.name ? name_key(*step.options.name) : position);
    const std::string line = is_typed ? step.line : label + step.line;
    const bool has_run = start && holds(start->header.history, line);
    // A recipe that is taken up again doesn't prepare the surface twice.
    if (has_run && !is_typed && i < preparing) continue;
    if (has_run && !is_typed && !step.is_timed() && static_cast<std::size_t>(first_timed - steps.begin()) < own_count) {
      step.text.op.reject(
          "the map already has this finishing step, which can't be taken off again; for another age, grow the recipe "
          "from the surface map");
    }
    if (start && !has_run && step.is_over_by(header.years)) {
      inputs.journal().warn(fmt::format("{}: the step does nothing, since the map is already {} years old",
                                        step.text.op.origin, header.years));
    }
    if (!is_typed && is_first_of_recipe) header.history.push_back(line);
    plan_step(step, has_run && step.is_timed(), {catalogue, climate, pattern_size_m, surface.detail_scale, header.seed},
              group.layers, group.graph);
    group.steps.push_back(std::move(step));
  }
}

void Growth::Plan::plan_strokes(PartGroup& group, const Strokes& placed) {
  for (Step& step : placed.steps_after(group.steps, catalogue.stain_of(group.layers.base).value_or("soot"))) {
    plan_step(step, true, {catalogue, climate, pattern_size_m, surface.detail_scale, header.seed}, group.layers,
              group.graph);
    group.steps.push_back(std::move(step));
  }
}

void Growth::Plan::set_stacks(Look look) {
  for (const PartGroup& group : groups) {
    for (std::size_t part = 0; part < surface.parts.size(); ++part) {
      if (!group.has_part[part]) continue;
      Stack& stack = own_stack(part, group.painted);
      if (group.share != PartShare::metal) {
        const PartInfo& info = surface.parts[part];
        if (!group.layers.look_layer.empty()) stack.look_layer = group.layers.look_layer;
        const bool colour_counts = assignment.was_chosen[part] || group.takes_own_base || !stack.look_layer.empty();
        if (stack.base.empty())
          stack.keeps_look = info.textured || (colour_counts && info.look && info.look->is_coloured);
        if (look != Look::automatic) stack.keeps_look = look == Look::keep;
        stack.base = group.layers.base;
        stack.layout = group.layers.layout;
        if (!assignment.names[group.recipe].empty()) stack.recipe = assignment.names[group.recipe];
        stack.keeps_look = stack.keeps_look || stack.base.empty();
        if (!stack.keeps_look) stack.look_layer.clear();
        set_gauge(assignment.recipes[group.recipe], stack);
        stack.layers.clear();
        stack.marks.clear();
      }
      for (const LayerId layer : group.layers.order) stack.layers.push_back(group.layers.names[layer]);
      for (const auto& [layer, gathering] : group.layers.run_gatherings) stack.run_gatherings[layer] = gathering;
      for (const PlannedMarks& marks : group.layers.marks) stack.marks.push_back(marks.family.name);
    }
  }
}

void Growth::Plan::find_carried() {
  for (const auto& [matter, place] : catalogue.settled) {
    if (catalogue.released.contains(matter)) {
      if (climate.rainfall_mm.most() > 0) carried.insert(matter);
      continue;
    }
    // Stone is ready for a metal's stain whether or not one stands over it. So only a name that none has is a mistake.
    std::vector<std::string> known = preset_names("material");
    known.insert(known.end(), catalogue.released.begin(), catalogue.released.end());
    if (!holds(known, matter)) place.reject(unknown_name("matter", matter, known));
  }
}

void Growth::Plan::compile(PartGroup& group, std::set<std::string>& used_masks) {
  for (const LayerId layer : group.layers.order) {
    const std::string& material = catalogue.layer_materials.at(group.layers.names[layer]);
    const float barrier_um = parse_material(material, catalogue.materials.at(material)).barrier_um;
    if (barrier_um > 0) group.barriers_um.emplace_back(layer, barrier_um);
  }
  const Scope scope{surface,
                    header.stacks,
                    header.rest_frames,
                    group.layers.marks,
                    catalogue.layer_materials,
                    group.layers.names,
                    group.layers.base,
                    climate,
                    pattern_size_m,
                    inputs,
                    inputs.journal(),
                    !group.layers.layout.empty(),
                    !group.barriers_um.empty()};
  Compiler compiler(group.graph, scope, header.seed);
  for (const std::string& name : catalogue.layers) {
    if (!name.starts_with(group.layers.prefix)) continue;
    compiler.bind(name.substr(group.layers.prefix.size()), [&] {
      if (is_built_in_variable(name))
        fail("'{}' is both a layer and a built-in name; give the layer another name", name);
      return add_layer_thickness(group.graph, group.layers, group.layers.own_name(name));
    });
  }
  const Recipe& recipe = assignment.recipes[group.recipe];
  for (const auto& [name, value] : recipe.parameters) {
    if (recipe.declarations.at(name).is_variable()) compiler.define(name, value);
  }
  for (const auto& [name, value] : recipe.definitions) compiler.define(name, value);
  for (const auto& [name, value] : group.expanded.definitions) compiler.define(name, value);
  if (strokes) strokes->bind(compiler);
  // A mask may take the place of a recipe's own definition.
  for (auto& entry : masks) {
    compiler.bind(entry.first, [&] {
      used_masks.insert(entry.first);
      return entry.second.add_to(group.graph, entry.first);
    });
  }
  for (Step& step : group.steps) {
    for (const auto& [name, formula] : step.formulas) {
      const NodeId root = step.fields[name] = compiler.compile(formula, random_bits(step.key, name_key(name)));
      if (group.graph[root].constant && group.graph[root].dimension == Dimension::metres) formula.reject(percent_hint);
      if (const std::optional<double> value = group.graph[root].constant) step.op->learn_constant(name, *value);
    }
    for (const SourceText& mask : step.masks) {
      const NodeId share = compiler.compile(mask, random_bits(header.seed, name_key(mask.text)));
      step.fields["where"] = apply_symbol(group.graph, "*", {step.fields["where"], share});
    }
  }
  if (group.share != PartShare::whole) confine(group, compiler);
  record_laws(group, compiler);
}

void Growth::Plan::record_laws(const PartGroup& group, Compiler& compiler) {
  const std::string& recipe = assignment.names[group.recipe];
  for (const auto& [use, law] : group.expanded.laws) header.parameters[fmt::format("law.{}.{}", recipe, use)] = law;
  std::vector<std::string> faults;
  for (const Unfitness& unfit : group.expanded.unfit) {
    if (group.graph[compiler.compile(unfit.when, 0)].constant.value_or(0) > 0) faults.push_back(unfit.says);
  }
  header.parameters.erase("unfit." + recipe);
  if (faults.empty()) return;
  header.parameters["unfit." + recipe] = join(faults, "; ");
  inputs.journal().notice(fmt::format("{} is unfit for this place: {}", recipe, join(faults, "; ")));
}

}  // namespace patina
