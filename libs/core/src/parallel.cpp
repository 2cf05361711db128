#include "patina/core/parallel.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "patina/core/cgroup.h"
#include "patina/core/journal.h"

namespace patina {
namespace {

thread_local const Journal* running_job = nullptr;

template <class Work>
void run_as_part_of(const Journal* job, const Work& work) {
  if (job != nullptr) job->throw_if_cancelled();
  const CancellationScope scope(job);
  work();
}

}  // namespace

CancellationScope::CancellationScope(const Journal* journal) : outer_(std::exchange(running_job, journal)) {}

const Journal* CancellationScope::journal() {
  return running_job;
}

CancellationScope::~CancellationScope() {
  running_job = outer_;
}

// Each loop has an isolated context. Otherwise an exception in an outer loop would make an inner one return early
// without a word, and its caller would go on with half a result.
void parallel_blocks(std::size_t count, std::size_t block, const std::function<void(std::size_t, std::size_t)>& body) {
  const Journal* job = running_job;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(
      std::size_t{0}, (count + block - 1) / block,
      [&](std::size_t i) { run_as_part_of(job, [&] { body(i * block, std::min(count, (i + 1) * block)); }); }, context);
}

void parallel_invoke(const std::function<void()>& first, const std::function<void()>& second) {
  const Journal* job = running_job;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_invoke([&] { run_as_part_of(job, first); }, [&] { run_as_part_of(job, second); }, context);
}

int available_cores() {
  const double cores = std::min<double>(tbb::info::default_concurrency(), std::ceil(cgroup_limits().cores));
  return std::max(1, static_cast<int>(cores));
}

void set_thread_count(int count) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

int thread_count() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace patina
