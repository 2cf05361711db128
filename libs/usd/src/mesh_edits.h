#pragma once

#include <pxr/usd/usdGeom/mesh.h>

#include "message.h"

namespace patina {

/// The default time, and those at which an attribute has a sample.
std::vector<UsdTimeCode> value_times(const UsdAttribute& attribute);

/// Gives the attribute `change(value, time)` at each of its times. All are read first, since a new one hides the old.
template <class Array, class Change>
void change_values(const UsdAttribute& attribute, const Change& change) {
  std::vector<std::pair<UsdTimeCode, Array>> values;
  for (const UsdTimeCode time : value_times(attribute)) {
    if (Array value; attribute && attribute.Get(&value, time) && !value.empty())
      values.emplace_back(time, change(value.AsConst(), time));
  }
  for (const auto& [time, value] : values) attribute.Set(value, time);
}

template <class Array>
Array gathered(const Array& values, const std::vector<int>& places) {
  Array chosen;
  chosen.reserve(places.size());
  for (const int place : places) chosen.push_back(place < std::ssize(values) ? values[place] : values[0]);
  return chosen;
}

/// Makes a primvar give, at each new place, what it gave at the old one of `places`. Its values stay as they are.
void reindex(const UsdGeomPrimvar& primvar, const std::vector<int>& places);

/// Makes the mesh's holes and subsets list the new faces that came from theirs. `old_faces` has one for each new face.
void renumber_faces(const UsdGeomMesh& mesh, const std::vector<int>& old_faces);

}  // namespace patina
