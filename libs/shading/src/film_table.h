#pragma once

#include <vector>

#include "patina/optics/material.h"

namespace patina {

/// A polished metal's mirror.
Ground bare_metal(const RefractiveIndex& metal);

/// What a coherent film of one material does to the mirror of one metal, by thickness.
class FilmTable {
 public:
  FilmTable(const Material& film, const RefractiveIndex& metal);

  /// How much of a layer this thick is still a coherent film, from 1 down to 0 with no step or kink.
  float share(float thickness_um) const { return square(smoothstep(limit_um_, 0, thickness_um)); }

  /// Tints the ground's mirror. On the bare metal that gives Airy's sum; on anything else it is an estimate.
  void apply(Ground& ground, float thickness_um) const;

 private:
  struct Row {
    Spectrum facing;  ///< the filmed metal's reflectance over the bare metal's
    Spectrum oblique;
  };

  float limit_um_;
  std::vector<Row> rows_;
};

}  // namespace patina
