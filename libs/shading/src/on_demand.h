#pragma once

#include <tbb/collaborative_call_once.h>

#include <optional>

namespace patina {

/// A value made on first use. Other threads that need it meanwhile help with its parallel loops.
template <class T>
class OnDemand {
 public:
  template <class Make>
  const T& get(const Make& make) {
    tbb::collaborative_call_once(once_, [&] { value_.emplace(make()); });
    return *value_;  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  tbb::collaborative_once_flag once_;
  std::optional<T> value_;
};

}  // namespace patina
