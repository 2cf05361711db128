#pragma once

#include <deque>
#include <mutex>

#include "patina/picture/texture_cache.h"
#include "patina/texturing/source_materials.h"

namespace patina {

/// A UDIM set, read through the cache. A file is opened when it is first needed, and throws then if it is gone or has
/// changed. Its arguments must outlive it.
class UdimSet {
 public:
  UdimSet(const SourceTexture& texture, TextureScale scale, TextureCache& cache, Journal& journal);

  /// 0 for a tile that the set lacks.
  double texel_count(int udim) const;
  bool has_alpha() const;
  /// Some of the first tile's pixels.
  Image glimpse() const;

  /// Linear values, averaged over `width` of a tile's side. Empty for a tile that the set lacks.
  std::optional<V4f> sample(int udim, const V2f& uv, float width) const;
  /// What `normals_from_heights` would make of it.
  std::optional<V4f> sample_as_normals(int udim, const V2f& uv, float width) const;

 private:
  struct LazyFile {
    std::once_flag once;
    TextureCache::File file;
    std::string fault;
  };

  const TextureCache::File* file_of(int udim) const;
  TextureCache::File open(const TextureTile& tile) const;

  const SourceTexture& texture_;
  TextureScale scale_;
  TextureCache& cache_;
  Journal& journal_;
  mutable std::deque<LazyFile> files_;
};

}  // namespace patina
