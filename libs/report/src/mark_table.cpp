#include "patina/report/mark_table.h"

#include <fmt/format.h>

#include "patina/patterns/site_marks.h"
#include "spreadsheet.h"

namespace patina {

std::string marks_csv(const SurfaceMap& surface, const ThicknessMap& thickness) {
  const std::vector<RestFrame> frames = part_frames(thickness.header, surface);
  const PatternSites sites = PatternSites::of(surface, frames);
  std::string text =
      "object,material,marks,id,x,y,z,normal_x,normal_y,normal_z,heading_x,heading_y,heading_z,"
      "length_mm,width_mm,birth\n";
  for (const MarkFamily& family : thickness.header.marks) {
    const auto doses = thickness.state.find(family.dose_channel());
    if (doses == thickness.state.end()) continue;
    for (const ListedMark& mark : list_marks(MarkField(family.law), sites, doses->second)) {
      const std::size_t part = surface.parts[mark.site];
      const Imath::M44f to_model = frames[part].from_model.inverse();
      const auto cells = [](const V3f& v) { return fmt::format("{:.6g},{:.6g},{:.6g}", v.x, v.y, v.z); };
      const auto direction = [&](const V3f& at_rest) {
        V3f turned;
        to_model.multDirMatrix(at_rest, turned);
        return cells(turned.normalized());
      };
      text += fmt::format(
          "{},{},{},{},{},{},{},{:.4g},{:.4g},{:.4g}\n", spreadsheet_text(surface.header.parts[part].object),
          spreadsheet_text(surface.header.parts[part].material), spreadsheet_text(family.name), mark.key,
          cells(mark.centre * to_model), direction(mark.normal), direction(mark.heading), mark.length_m * 1000,
          mark.width_m * 1000, saturate(mark.birth_dose / doses->second[mark.site]));
    }
  }
  return spreadsheet_file(text);
}

}  // namespace patina
