// Lambert (1760): equally bright from every side.
#include "patina/optics/diffuse.h"

namespace patina {

DiffuseModel lambert_model() {
  return {.name = "lambert", .shape = [](const V3f&, const V3f& wi, float) { return wi.z / pi; }};
}

}  // namespace patina
