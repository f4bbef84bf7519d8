#pragma once

#include <array>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope {

/// Runs a GPU kernel on pageable arrays. They pass in chunks through two pinned buffers that the
/// kernel reads and writes in place, so the batch need not fit on the GPU, copies overlap the
/// work, and a small batch costs one launch and no other driver call.
class HostTransfer {
 public:
  void run(Kernel& kernel, const Arguments& arguments);

 private:
  struct Chunk {
    Stream stream{Device::cuda, {.name = "transfer"}};
    Buffer staging{Memory::pinned};
    std::vector<const void*> inputs;
    std::vector<void*> outputs;
    size_t first = 0;
    Arguments part;

    void stage(const Kernel& kernel, const Arguments& whole, size_t from, size_t count);
    void receive(const Kernel& kernel, const Arguments& whole) const;
  };

  std::array<Chunk, 2> chunks_;
};

}  // namespace kinescope
