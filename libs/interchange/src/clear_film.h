#pragma once

#include "patina/shading/appearance.h"

namespace patina {

/// How much of a viewer's own thin film to lay over `material`, from 0 to 1.
///
/// The film of glTF and OpenPBR is clear, and glTF's lies on a base with no k, so it can't give the colours of an oxide
/// on a metal. Those are in the base colour already, for every viewer. The viewer's film adds the change with angle,
/// and is held back wherever it would move the head-on colour by more than a few ΔE.
float clear_film_weight(const MetallicRoughness& material, const Finish& finish, float film_index);

}  // namespace patina
