#pragma once

#include <cstdint>
#include <memory>

#include "kernels/runtime/gpu_library.hpp"
#include "kernels/runtime/host_transfer.hpp"

namespace kinescope {

/// prelude.cuh; then `Given`, `Real` and `Stored`, the types of inputs, arithmetic and outputs;
/// then `text`, which defines the kernel under `entry_name`.
CompileRequest gpu_source(const KernelConfig& config, std::string_view text);
std::string entry_name(std::string kernel_name);
/// Such a definition, for text that has `Arguments` and `work`.
std::string entry_calling_work(const std::string& kernel_name);

/// A kernel that NVRTC has compiled. Its one argument is a Call, a pointer for each array, and
/// extras.
class GpuKernel : public Kernel {
 public:
  GpuKernel(Signature signature, const KernelConfig& config, CompileRequest source,
            size_t extra_bytes);

  std::optional<Occupancy> occupancy(size_t count) const final;
  void call(const Arguments& arguments, const Stream& stream) final;
  void run(const Arguments& arguments) final;

 protected:
  /// Enough blocks to cover the work, or as few as the tuning asks to stride over it.
  size_t blocks_for(size_t work, size_t work_a_block) const;
  size_t multiprocessors() const { return multiprocessors_; }
  Occupancy occupancy_of(const LaunchShape& shape) const {
    return find_occupancy(function_, shape);
  }

 private:
  virtual LaunchShape shape_for(const Arguments& arguments) const = 0;
  virtual void write_extras(const Arguments& arguments, std::byte* place) = 0;
  /// Whether it writes its outputs in small scattered pieces, which cross a bus slowly.
  virtual bool scatters() const { return false; }
  bool should_relay(const Arguments& arguments) const;
  void queue(const Arguments& arguments, const Stream& stream) final;
  void queue_in_place(const Arguments& arguments, const Stream& stream);

  size_t multiprocessors_;
  GpuLibrary library_;
  const void* function_;
  std::vector<std::uint64_t> argument_;
  Buffer flags_{Memory::pinned};
  bool is_watched_ = false;
  std::optional<HostTransfer> transfer_;
};

}  // namespace kinescope
