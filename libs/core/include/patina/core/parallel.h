#pragma once

#include <cstddef>
#include <functional>

namespace patina {

class Journal;

/// While one lives, the parallel loops that this thread starts, and those within them, throw `Cancelled` between
/// blocks once the journal is cancelled.
class CancellationScope {
 public:
  explicit CancellationScope(const Journal* journal);
  ~CancellationScope();
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;

  /// This thread's, or null. A loaded module has its own copy of this library, and opens a scope of its own with it.
  static const Journal* journal();

 private:
  const Journal* outer_;
};

/// Calls `body(begin, end)` on the blocks [0, block), [block, 2 block)... of [0, count), in any order and in parallel.
/// The blocks don't depend on the number of threads, so nor does a result that is computed a block at a time.
void parallel_blocks(std::size_t count, std::size_t block, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(i)` for each i in [0, count). Pass a small `block` where one call is much work.
template <class Body>
void parallel_for(std::size_t count, const Body& body, std::size_t block = 4096) {
  parallel_blocks(count, block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

/// Runs two jobs side by side.
void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second);

/// Limits the process to `count` threads.
void set_thread_count(int count);
int thread_count();
/// The cores that the process may run on, or fewer if its cgroup has a quota.
int available_cores();

}  // namespace patina
