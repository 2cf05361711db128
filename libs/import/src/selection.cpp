#include "selection.h"

#include <charconv>
#include <map>
#include <set>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {
namespace {

std::vector<std::string> all_names(const Placement& placement) {
  std::vector<std::string> names = placement.names;
  if (placement.instance < 0) names.push_back(placement.object);
  if (!placement.material.empty()) names.push_back(placement.material);
  return names;
}

bool matches_any(const std::vector<std::string>& globs, const std::vector<std::string>& names) {
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) { return matches_glob(glob, name); });
  });
}

void check_globs(const SourceFile& source, const std::vector<Placement>& placements, const ImportOptions& options) {
  std::set<std::string> distinct;
  for (const Placement& placement : placements) {
    for (const std::string& name : all_names(placement)) distinct.insert(name);
  }
  const std::vector<std::string> known(distinct.begin(), distinct.end());
  for (const auto& [flag, globs] : {std::pair{"include", &options.include}, std::pair{"exclude", &options.exclude},
                                    std::pair{"occlude-only", &options.occlude_only}}) {
    for (const std::string& glob : *globs) {
      if (!matches_any({glob}, known)) {
        fail("{}: --{}: {}", source.path.string(), flag, unknown_name("part", glob, known));
      }
    }
  }
}

void tell_skipped(const std::set<std::string>& names, std::string_view kind, Journal& journal) {
  if (names.empty()) return;
  journal.warn(fmt::format("passed over {}: {}; they are exported as they came, unless --include names one", kind,
                           first_few({names.begin(), names.end()})));
}

}  // namespace

bool is_hull_among(const std::set<std::string>& objects, const Placement& placement) {
  if (matches_any({"UCX_*", "*-colonly", "*-convcolonly"}, placement.names)) return true;
  return std::ranges::any_of(placement.names, [&](const std::string& name) {
    if (!matches_any({"UBX_*", "USP_*", "UCP_*"}, {name})) return false;
    const std::string owner = lower_case(name.substr(4));
    const std::string unnumbered = owner.substr(0, owner.find_last_not_of("0123456789_.") + 1);
    return std::ranges::any_of(objects, [&](const std::string& object) {
      return !unnumbered.empty() && (owner.starts_with(object) || object.starts_with(unnumbered));
    });
  });
}

std::optional<LevelOfDetail> level_of_detail(const Placement& placement) {
  for (const std::string& typed : placement.names) {
    const std::string name = lower_case(typed);
    const std::size_t at = name.rfind("lod");
    if (at == std::string::npos || (at > 0 && name.find_first_of("_-. ", at - 1) != at - 1)) continue;
    const char* digits = name.c_str() + at + (name[at + 3] == '_' ? 4 : 3);
    LevelOfDetail found{name.substr(0, at)};
    if (std::from_chars(digits, name.c_str() + name.size(), found.level).ec == std::errc()) return found;
  }
  return std::nullopt;
}

Selection select_parts(SourceFile& source, const ImportOptions& options, Journal& journal) {
  std::vector<Placement> placements = find_placements(source, journal);
  check_globs(source, placements, options);

  const auto excluded = std::stable_partition(placements.begin(), placements.end(), [&](const Placement& placement) {
    const std::vector<std::string> names = all_names(placement);
    const bool is_wanted =
        options.include.empty() || matches_any(options.include, names) || matches_any(options.occlude_only, names);
    return is_wanted && !matches_any(options.exclude, names);
  });
  const std::vector<Placement> removed(excluded, placements.end());
  placements.erase(excluded, placements.end());
  remove_placements(source.scene, removed, placements);

  std::set<std::string> objects;
  for (const Placement& placement : placements) objects.insert(lower_case(placement.names.front()));
  const auto is_collision_hull = [&](const Placement& placement) { return is_hull_among(objects, placement); };
  std::map<std::string, int> finest_levels;
  for (const Placement& placement : placements) {
    if (const auto detail = level_of_detail(placement);
        detail && !placement.is_hidden && !is_collision_hull(placement)) {
      int& finest = finest_levels.try_emplace(detail->model, detail->level).first->second;
      finest = std::min(finest, detail->level);
    }
  }

  Selection selection;
  std::set<std::string> hulls;
  std::set<std::string> coarser;
  std::set<std::string> hidden;
  const bool has_only_hulls = std::all_of(placements.begin(), placements.end(), is_collision_hull);
  for (Placement& placement : placements) {
    const std::string& object = placement.names.front();
    const bool is_named = std::find(options.include.begin(), options.include.end(), object) != options.include.end();
    const auto detail = level_of_detail(placement);
    if (!is_named && placement.is_hidden) {
      hidden.insert(object);
    } else if (!is_named && !has_only_hulls && is_collision_hull(placement)) {
      hulls.insert(object);
    } else if (!is_named && detail && detail->level > finest_levels[detail->model]) {
      coarser.insert(object);
    } else {
      (matches_any(options.occlude_only, all_names(placement)) ? selection.occluding : selection.ageing)
          .push_back(std::move(placement));
    }
  }
  tell_skipped(hulls, "collision hulls", journal);
  if (!coarser.empty()) {
    journal.notice(fmt::format("lower levels of detail: {}; export gives them the layers of the finest",
                               first_few({coarser.begin(), coarser.end()})));
  }
  tell_skipped(hidden, "hidden objects", journal);
  if (selection.ageing.empty()) {
    fail("{}: no part is left to age; loosen --include, --exclude or --occlude-only", source.path.string());
  }
  return selection;
}

}  // namespace patina
