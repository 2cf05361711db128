#pragma once

#include <OpenEXR/ImfChromaticities.h>

#include <map>
#include <string>

namespace patina {

/// By the middle word of a colorInteropID. AP0 and AP1 are from SMPTE ST 2065-1 and the Academy's S-2014-004.
inline const std::map<std::string, Imf::Chromaticities> named_primaries{
    {"rec709", {}},
    {"ap0", {{0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F}}},
    {"ap1", {{0.713F, 0.293F}, {0.165F, 0.830F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}}},
    {"rec2020", {{0.708F, 0.292F}, {0.170F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.3290F}}},
    {"p3d65", {{0.680F, 0.320F}, {0.265F, 0.690F}, {0.150F, 0.060F}, {0.3127F, 0.3290F}}},
    {"adobergb", {{0.640F, 0.330F}, {0.210F, 0.710F}, {0.150F, 0.060F}, {0.3127F, 0.3290F}}}};

}  // namespace patina
