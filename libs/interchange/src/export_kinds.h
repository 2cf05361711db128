#pragma once

#include "patina/interchange/export_options.h"
#include "patina/interchange/export_target.h"

namespace patina {

inline bool has_texture_files(ExportKind kind) {
  return kind == ExportKind::textures || kind == ExportKind::age_textures || kind == ExportKind::materialx ||
         kind == ExportKind::usd;
}

inline bool is_usd(ExportKind kind) {
  return kind == ExportKind::usd || kind == ExportKind::usd_package;
}

/// Whether a GLB keeps the asset's own materials, with masks beside them.
inline bool gives_only_masks(const ExportOptions& options) {
  return options.masks_only || options.mask_packing != MaskPacking::none;
}

/// Throws if an output of this kind can't hold what the options ask for.
void check_options(const ExportOptions& options, ExportKind kind);

}  // namespace patina
