#include "patina/growth/growth.h"

#include <atomic>

#include "exemplars.h"
#include "module_joints.h"
#include "patina/core/hash.h"
#include "patina/core/memory.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/maps/body.h"
#include "patina/maps/state_channels.h"
#include "patina/optics/material.h"
#include "plan.h"

namespace patina {
namespace {

/// How long steps that never end run for, if neither the user nor a recipe says.
constexpr double unstated_years = 10;

Strata starting_strata(const PartGroup& group, const Region& region, const ThicknessMap* start,
                       const Catalogue& catalogue) {
  const auto own = [&](const std::vector<float>* values) {
    return values != nullptr ? region.gather(*values) : std::vector<float>(region.size());
  };
  const bool has_past = start != nullptr && group.share != PartShare::metal;  // the other share has it
  Strata strata{
      {}, group.layers.order, own(has_past ? &start->loss_um : nullptr), own(has_past ? &start->polish : nullptr)};
  for (LayerId layer = 0; layer < group.layers.names.size(); ++layer) {
    const bool is_old = start != nullptr && layer < group.start.layers.size();
    strata.thickness_um.push_back(own(is_old ? &start->find_layer(group.layers.names[layer])->thickness_um : nullptr));
  }
  strata.materials.resize(strata.thickness_um.size());
  for (const LayerId layer : strata.order)
    strata.materials[layer] = catalogue.layer_materials.at(group.layers.names[layer]);
  strata.barriers_um = group.barriers_um;
  for (FamilyId family = 0; family < group.layers.marks.size(); ++family) {
    const bool is_old = start != nullptr && family < group.start.marks.size();
    strata.doses.push_back(own(is_old ? &start->state.at(group.layers.marks[family].family.dose_channel()) : nullptr));
  }
  const bool has_washed = has_past && start->state.contains(washed_channel);
  if (has_washed || std::ranges::any_of(group.steps, [](const Step& step) { return step.op->washes_base(); }))
    strata.washed_um = own(has_washed ? &start->state.at(washed_channel) : nullptr);
  return strata;
}

/// Adds a region's values in their places among the whole surface's.
void scatter(const Region& region, std::vector<float> values, std::vector<float>& whole) {
  if (region.is_whole() && whole.empty()) {
    whole = std::move(values);
    return;
  }
  whole.resize(region.surface().site_count());
  parallel_for(values.size(), [&](std::size_t site) { whole[region.surface_site(site)] += values[site]; });
}

void store_strata(const PartGroup& group, const Region& region, Strata strata, ThicknessMap& map) {
  scatter(region, std::move(strata.loss_um), map.loss_um);
  scatter(region, std::move(strata.polish), map.polish);
  if (!strata.washed_um.empty()) scatter(region, std::move(strata.washed_um), map.state[washed_channel]);
  for (const LayerId own : strata.order) {
    Layer& layer = *std::ranges::find(map.layers, group.layers.names[own], &Layer::name);
    scatter(region, std::move(strata.thickness_um[own]), layer.thickness_um);
  }
  for (FamilyId family = 0; family < strata.doses.size(); ++family) {
    scatter(region, std::move(strata.doses[family]), map.state[group.layers.marks[family].family.dose_channel()]);
  }
}

void require_growth_memory(const std::list<PartGroup>& groups, const SurfaceMap& surface, bool has_water) {
  constexpr std::size_t arrays_a_family = 10;
  constexpr std::size_t arrays_for_water = 12;
  // The state and the result, each step's expressions, and the graph of sites with what an operator works on.
  std::size_t arrays = 0;
  for (const PartGroup& group : groups) {
    std::set<NodeId> fields;
    for (const Step& step : group.steps) {
      for (const auto& field : step.fields) fields.insert(field.second);
    }
    arrays = std::max(arrays, 2 * (group.layers.names.size() + 3) + fields.size() +
                                  arrays_a_family * group.layers.marks.size() + (has_water ? arrays_for_water : 0));
  }
  require_memory(4.0 * static_cast<double>(surface.site_count() * (arrays + surface.channels.size() + 3)),
                 "growing these layers", "bake at a lower resolution, or use fewer layers");
}

/// Each step is bounded, but steps that feed one another can multiply a thickness without end.
void check_thickness(const Layer& layer, Journal& journal) {
  constexpr float thickest_um = 1e5F;
  std::atomic<bool> is_vast = false;
  parallel_blocks(layer.thickness_um.size(), 65'536, [&](std::size_t begin, std::size_t end) {
    for (std::size_t site = begin; site < end; ++site) {
      if (!std::isfinite(layer.thickness_um[site]))
        fail("the steps make the layer '{}' grow without bound", layer.name);
      if (layer.thickness_um[site] > thickest_um) is_vast = true;
    }
  });
  if (is_vast) journal.warn(fmt::format("the layer '{}' is over 100 mm thick; check its steps' 'where'", layer.name));
}

}  // namespace

void GrowthOptions::declare(Parameters& p) {
  Parameter& recipes =
      p.add("recipe", recipe,
            "a preset or a file, or several joined as copper+dust; copper if nothing else is asked for")
          .shown_as("RECIPE");
  recipes.is_repeatable = true;
  recipes.assign = [this](std::string_view text) -> std::optional<double> {
    recipe = recipe ? fmt::format("{}+{}", *recipe, text) : std::string(text);
    return std::nullopt;
  };
  p.add_each("part", parts,
             "a recipe, or none, for the parts whose object or material matches; the last match wins, and with RECIPE? "
             "none need match. A mask in the place of GLOB, or after GLOB&, gives a region: ids.png:#0000ff, mask.png "
             "or vertex:#0000ff")
      .shown_as("GLOB=RECIPE");
  p.add("base", base, "the material under the layers, in place of that of --recipe").shown_as("MATERIAL");
  p.add_choice("look", look, {"auto", "keep", "replace"},
               "whether layers lie on the asset's own material or on the base; auto keeps textures, and a colour that "
               "can be paint");
  p.add_each("set", settings, "a value for one of the recipe's parameters").shown_as("NAME=VALUE");
  p.add_each(
       "mask", masks,
       "a name for expressions: an image in the mesh's own UVs, with <UDIM>, <SET> or :#rrggbb; vertex; a .vdb volume; "
       "or MAP.exr:LAYER")
      .shown_as("NAME=FILE");
  declare_exemplars(p, *this);
  p.add_each("older", older,
             "a mask of ages, after GLOB& if it is for some parts: black is new, mid-grey is --years, and white is 4 "
             "times that")
      .shown_as("MASK");
  p.add("strokes", strokes,
        "an OBJ file of lines and points, in objects named scratch, chip, dent or leak; scratch@12_3mm gives an age "
        "and a width");
  p.add("seed", seed, "another seed gives other random patterns; 1 unless given");
  p.add("pattern-size", pattern_size, "the length that 100% stands for; by default the model's diagonal")
      .range(1e-6, 1e6);
  climate.declare(p);
}

Growth::Growth(const GrowthOptions& options, const SurfaceHeader& surface, std::shared_ptr<const ThicknessMap> start,
               Journal& journal)
    : plan_(std::make_unique<Plan>(options, surface, std::move(start), journal)) {}

Growth::~Growth() = default;

double Growth::default_years() const {
  const double start = plan_->header.years;
  std::optional<double> stated = plan_->assignment.recipes[0].years;
  if (!stated) {
    for (const Recipe& recipe : plan_->assignment.recipes) stated = std::max(stated, recipe.years);
  }
  if (stated) return std::min(start + *stated, max_years);

  double last = start;
  for (const PartGroup& group : plan_->groups) {
    for (const Step& step : group.steps) {
      const AgeRange span = step.span().value_or(AgeRange{});
      const double end = std::isinf(span.to) ? std::max(start, span.from) + unstated_years : span.to;
      last = std::max({last, end, step.next_event(start).value_or(0)});
    }
  }
  return std::min(last, max_years);
}

std::vector<double> Growth::sudden_ages(double until) const {
  std::set<double> ages;
  for (const PartGroup& group : plan_->groups) {
    for (const Step& step : group.steps) {
      step.check_repeats(until);
      for (auto age = step.next_event(0); age && *age <= until; age = step.next_event(*age)) ages.insert(*age);
    }
  }
  return {ages.begin(), ages.end()};
}

std::vector<RecipeParameter> Growth::parameters() const {
  std::vector<RecipeParameter> all;
  std::set<std::string> names;
  for (const PartGroup& group : plan_->groups) {
    const Recipe& recipe = plan_->assignment.recipes[group.recipe];
    for (const auto& [name, value] : recipe.parameters) {
      if (names.insert(name).second)
        all.push_back(recipe.declarations.at(name).describe(name, value, plan_->inputs.journal()));
    }
  }
  return all;
}

std::string Growth::thickness_hash() const {
  const ThicknessHeader& header = plan_->header;
  std::string text = fmt::format("{}\n{}\n", header.seed, join(header.history, "\n"));
  const auto add = [&](std::string_view name, const auto& value) { text += fmt::format("{}={}\n", name, value); };
  // A recipe counts by what it resolves to, and not by its file.
  for (const auto& [name, hash] : header.inputs) {
    if (!name.starts_with("recipe ")) add(name, hash);
  }
  for (const auto& [name, value] : header.parameters) {
    if (name.find("set.") == std::string::npos || name.starts_with("mask.")) add(name, value);
  }
  for (const auto& [name, resolved] : header.materials) add(name, parse_material(name, resolved).barrier_um);
  for (const auto& [name, resolved] : header.layouts) add(name, resolved);
  for (const Stack& stack : header.stacks) add(stack.base + (stack.keeps_look ? " kept" : ""), join(stack.layers, ","));
  for (const PartGroup& group : plan_->groups) {
    for (const auto& [name, value] : group.expanded.definitions) add(name, value.text);
    for (const Step& step : group.steps) {
      for (const SourceText& mask : step.masks) add("where", mask.text);
    }
  }
  for (const std::size_t recipe : plan_->assignment.part_recipes) add("part", recipe);
  for (const Recipe& recipe : plan_->assignment.recipes) {
    for (const auto& [name, value] : recipe.definitions) add(name, value.text);
    for (const auto& [name, value] : recipe.parameters) {
      if (recipe.declarations.at(name).is_variable()) add(name, value.text);
    }
  }
  return hash_bytes(text);
}

bool Growth::reads(std::string_view channel) const {
  const auto group_reads = [&](const PartGroup& group) { return group.graph.channels.contains(channel); };
  const auto region_reads = [&](const PaintedRegion& region) {
    return region.place && region.place->mask.channels().contains(channel);
  };
  if ((plan_->older && plan_->older->reads(channel)) || std::ranges::any_of(plan_->regions, region_reads)) return true;
  if ((channel.starts_with("position.") || channel.starts_with("normal.")) && may_have_modules(plan_->surface))
    return true;
  if (channel == flow_channel) return !plan_->carried.empty();
  return channel == "area.Y" || Body::needs_channel(channel) ||
         std::any_of(plan_->groups.begin(), plan_->groups.end(), group_reads);
}

ThicknessHeader Growth::header_at(double years) const {
  ThicknessHeader header = plan_->header;
  if (years < header.years) {
    fail_usage("--years is the total age, and this map is already {} years old; give that or more", header.years);
  }
  if (plan_->start && years > header.years && header.step_count == plan_->start->header.step_count) {
    fail_usage("nothing would happen in those years; give the --recipe, or steps");
  }
  if (const std::optional<Reference>& base = plan_->assignment.recipes[0].base;
      base && base->name.is_flag && years > 0 && header.step_count == 0) {
    const std::string& name = base->name.text;
    const bool is_recipe = std::ranges::count(preset_names("recipe"), lower_case(name)) > 0;
    fail_usage(
        "--base {} is only a material, and nothing would happen to it in those years; give --recipe {}, or steps", name,
        is_recipe ? name : "NAME");
  }
  for (const PartGroup& group : plan_->groups) {
    for (const Step& step : group.steps) {
      step.check_repeats(plan_->older ? Older::oldest(header.years, years) : years);
      step.op->record(header.parameters, years);
    }
  }
  header.years = years;
  return header;
}

bool Growth::Plan::goes_on_reading(std::string_view channel) const {
  const auto step_reads = [&](const PartGroup& group) { return group.graph.lasting_channels.contains(channel); };
  const bool water_reads = channel == "area.Y" || channel == "normal.Y" || channel == runs_channel;
  // Only a hollow thing has a foot.
  const bool body_reads =
      channel == "position.Y" ? std::ranges::any_of(header.stacks, &Stack::is_hollow) : Body::needs_channel(channel);
  return water_reads || body_reads || (older && older->reads(channel)) || std::ranges::any_of(groups, step_reads);
}

void Growth::take_over(SurfaceMap& surface) {
  plan_->history_on(surface);
  std::erase_if(surface.channels, [&](const auto& channel) { return !plan_->goes_on_reading(channel.first); });
}

History& Growth::Plan::history_on(const SurfaceMap& map) {
  if (history) return *history;
  if (start != nullptr && *start->layout != *map.layout) fail("the thickness map's texels are not the surface's");
  for (const std::string& verdict : assignment.verdicts) inputs.journal().notice(verdict);
  for (const std::string& body : Body(map, header).descriptions()) inputs.journal().notice(body);
  // A scan has colours and no metalness, so it shows no metal where the recipe says that there is bare metal.
  const auto may_be_scan = [&](const PartInfo& part, const Stack& stack) {
    return part.textured && part.look && part.look->metal.share == 0 && stack.look_layer.empty() &&
           !stack.base.empty() && parse_material(stack.base, header.materials.at(stack.base)).is_metal();
  };
  if (!start && !std::ranges::equal(surface.parts, header.stacks, std::not_fn(may_be_scan))) {
    inputs.journal().notice(
        "ageing starts from new; if this is a scan of a weathered thing, patina-fit -o today.exr starts from today");
  }
  require_growth_memory(groups, map, !carried.empty());
  locate_regions(map);
  if (strokes) strokes->draw(map);
  Water& shared = water.emplace(map, carried);
  std::vector<StepRunner*> runners;
  // A map that is read for no pattern has no positions.
  const auto frames = std::make_shared<const std::vector<RestFrame>>(
      map.channels.contains("position.X") && map.channels.contains("normal.X") ? part_frames(header, map)
                                                                               : std::vector<RestFrame>());
  for (PartGroup& group : groups) {
    Region& region = group.region.emplace(map, group.has_part, sites_of(group));
    if (region.size() == 0) {
      group.region.reset();
      continue;
    }
    region.set_frames(frames);
    shared.join(region);
    RegionMarks& marks = group.marks.emplace(group.layers.marks, region);
    runners.push_back(&group.runner.emplace(group.steps, group.graph, region, marks, shared, inputs.journal()));
    region.keep_only([this](std::string_view channel) { return goes_on_reading(channel); });
  }
  const auto first_state = [this] {
    History::State state{{}, start ? start->budgets : MatterBudgets()};
    for (const PartGroup& group : groups) {
      if (group.region) state.regions.push_back(starting_strata(group, *group.region, start.get(), catalogue));
    }
    return state;
  };
  return history.emplace(runners, shared, History::Start{first_state, header.years, !start}, climate.changing_ages());
}

ThicknessMap Growth::Plan::evenly_at(const SurfaceMap& on, double years, bool keeps_state) {
  ThicknessMap map;
  map.header = header;
  map.header.years = years;
  map.layout = on.layout;
  for (const std::string& name : catalogue.layers) {
    map.layers.push_back({name, catalogue.layer_materials[name], {}});
  }

  History::State state = history_on(on).at(years, keeps_state);
  if (!keeps_state) {
    history.reset();
    for (PartGroup& group : groups) group.runner.reset();
    water.reset();
  }
  map.budgets = std::move(state.budgets);
  auto strata = state.regions.begin();
  for (const PartGroup& group : groups) {
    if (group.region) store_strata(group, *group.region, std::move(*strata++), map);
  }
  for (const MarkFamily& family : map.header.marks) map.state[family.dose_channel()].resize(on.site_count());
  for (const char* name : tilt_channels) {
    if (start != nullptr && start->state.contains(name)) map.state[name] = start->state.at(name);
  }
  map.loss_um.resize(on.site_count());
  map.polish.resize(on.site_count());
  for (Layer& layer : map.layers) {
    layer.thickness_um.resize(on.site_count());
    check_thickness(layer, inputs.journal());
  }
  store_regions(map, on);
  if (strokes) strokes->add_dents(map);
  return map;
}

ThicknessMap Growth::at(const SurfaceMap& surface, double years, MoreAges more) {
  if (std::exchange(plan_->more_ages, more) == MoreAges::none)
    fail("this growth was told that no more ages would follow");
  ThicknessHeader header = header_at(years);
  const auto evenly = [&](double age) {
    return plan_->evenly_at(surface, age, more == MoreAges::follow || plan_->older);
  };
  ThicknessMap map = plan_->older ? plan_->older->blend(surface, plan_->header.years, years, evenly) : evenly(years);
  map.header = std::move(header);
  limit_loss(surface, map);
  return map;
}

}  // namespace patina
