#include "patina/maps/structure.h"

namespace patina {
namespace {

constexpr std::array<std::pair<const char*, float Structure::*>, 7> structure_fields{
    {{"broken", &Structure::broken},
     {"cracked", &Structure::cracked},
     {"slack", &Structure::slack},
     {"buckling", &Structure::buckling},
     {"bar-pitch", &Structure::bar_pitch_m},
     {"bar-diameter", &Structure::bar_diameter_m},
     {"bar-cover", &Structure::bar_cover_m}}};

std::string structure_key(const std::string& base, const char* name) {
  return fmt::format("structure.{}.{}", base, name);
}

}  // namespace

Structure Structure::of(const ThicknessHeader& header, std::size_t part) {
  constexpr double most = 10;
  Structure structure;
  for (const auto& [name, field] : structure_fields) {
    const auto found = header.parameters.find(structure_key(header.stacks[part].base, name));
    if (found != header.parameters.end()) structure.*field = std::clamp(parse<double>(found->second), 0.0, most);
  }
  return structure;
}

void Structure::record(Settings& parameters, const std::string& base) const {
  for (const auto& [name, field] : structure_fields) {
    if (this->*field > 0) parameters[structure_key(base, name)] = fmt::format("{:.5g}", this->*field);
  }
}

}  // namespace patina
