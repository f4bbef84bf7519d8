#include "kernels/runtime/cpu_workers.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstring>

namespace kinescope {
namespace {

void split_bytes(size_t bytes, const std::function<void(size_t, size_t)>& work) {
  static const CpuWorkers all;
  all.split(bytes, 256 << 10, work);
}

}  // namespace

struct CpuWorkers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

CpuWorkers::CpuWorkers(int threads) {
  if (threads != 1) arena_ = std::make_unique<Arena>(threads > 0 ? threads : int{Arena::automatic});
}

CpuWorkers::~CpuWorkers() = default;

void CpuWorkers::split(size_t count, size_t grain,
                       const std::function<void(size_t, size_t)>& work) const {
  if (count == 0) return;
  if (!arena_ || count <= grain) return work(0, count);
  arena_->execute([&] {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count, grain),
                      [&](const auto& part) { work(part.begin(), part.end()); });
  });
}

void parallel_copy(void* to, const void* from, size_t bytes) {
  split_bytes(bytes, [&](size_t first, size_t end) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                end - first);
  });
}

void parallel_fill(void* to, int byte, size_t bytes) {
  split_bytes(bytes, [&](size_t first, size_t end) {
    std::memset(static_cast<char*>(to) + first, byte, end - first);
  });
}

}  // namespace kinescope
