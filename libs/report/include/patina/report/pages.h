#pragma once

#include "patina/render/options.h"
#include "patina/report/survey.h"

// Each page is one HTML file, with no script, that holds its pictures and no path of this machine.
namespace patina {

/// A model's thickness maps, at one age or at several.
struct DesignMaps {
  std::string name;
  std::vector<std::filesystem::path> maps;
  std::filesystem::path surface_override{};  ///< as for `locate_surface`
};

/// What to give a client: the place and all that was assumed, pictures by age, the tables with their sources, the
/// charts and the warnings. Several designs stand side by side. `view` is the pictures' camera and light.
std::string report_page(const std::vector<DesignMaps>& designs, SurveyBy by, const RenderOptions& view,
                        Journal& journal);

/// For a batch: each `aged.exr` or `NAME.aged.exr` under the folder before and after, with its recipes, the reasons for
/// them and the warnings in the manifests beside it. The pictures are kept beside each map, until that changes.
std::string review_page(const std::filesystem::path& folder, const RenderOptions& view, Journal& journal);

}  // namespace patina
