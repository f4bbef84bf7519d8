#pragma once

#include <functional>
#include <memory>

namespace kinescope {

/// Spreads a loop over some of the CPU's cores.
class CpuWorkers {
 public:
  /// Zero is every core.
  explicit CpuWorkers(int threads = 0);
  ~CpuWorkers();

  /// Calls `work(first, end)` on parts of [0, count). No more than `grain` stay on this thread.
  void split(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) const;

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

/// memcpy and memset on every core: one alone cannot fill the memory bus.
void parallel_copy(void* to, const void* from, size_t bytes);
void parallel_fill(void* to, int byte, size_t bytes);

}  // namespace kinescope
