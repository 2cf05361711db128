#include "patina/core/version.h"

namespace patina {

std::string_view version() {
  return PATINA_VERSION;
}

}  // namespace patina
