#pragma once

#include <memory>
#include <mutex>

namespace patina {

/// A value made on first use. No lock is held while it is made, since a thread that waits for a parallel loop may take
/// up another frame and come here again.
template <class T>
class OnDemand {
 public:
  template <class Make>
  const T& get(const Make& make) {
    std::unique_lock lock(mutex_);
    if (!value_) {
      lock.unlock();
      auto made = std::make_unique<const T>(make());
      lock.lock();
      if (!value_) value_ = std::move(made);
    }
    return *value_;
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<const T> value_;
};

}  // namespace patina
