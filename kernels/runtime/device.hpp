#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinescope {

enum class Device { cpu, cuda };

constexpr std::string_view to_string(Device device) {
  return device == Device::cpu ? "cpu" : "cuda";
}

/// How the CPU runs kernels, slowest first.
enum class InstructionSet { interpreted, avx2, avx512 };

std::string_view to_string(InstructionSet instructions);

struct CpuInfo {
  std::string name;
  int threads = 1;
  InstructionSet instructions = InstructionSet::interpreted;
};

struct GpuInfo {
  std::string name;
  int architecture = 0;  ///< Compute capability 9.0 is 90.
  int multiprocessors = 0;
  size_t memory_bytes = 0;
  size_t l2_bytes = 0;
  double peak_bytes_per_second = 0;  ///< From the memory's clock and bus width.
  int index = 0;
  std::string bus_id;

  int warp_threads = 32;
  // The most for a block
  int block_threads = 0;
  size_t block_shared_bytes = 0;
  size_t reserved_shared_bytes = 0;  ///< What the driver takes besides.
  // The most for a multiprocessor
  int resident_threads = 0;
  int resident_blocks = 0;
  int registers = 0;
  size_t shared_bytes = 0;
};

struct CudaInfo {
  int driver_version = 0;  ///< 13.0 is 13000; 0 is no driver.
  int runtime_version = 0;
  std::vector<GpuInfo> gpus;
  std::string problem;  ///< Why kernels cannot run on a GPU, with the cure. Empty if they can.

  bool usable() const { return problem.empty(); }
};

const CpuInfo& cpu_info();

/// The first call starts the CUDA driver, which can take half a second.
const CudaInfo& cuda_info();

/// The GPU that new streams and kernels go to, which this also makes the thread's CUDA device.
const GpuInfo& selected_gpu();
/// It is the first unless this is called. Let go of the old one's streams and kernels first.
void select_gpu(int index);

/// "13.0".
std::string cuda_version_text(int version);

/// CudaInfo::problem for what the driver reports.
std::string explain_cuda_problem(const CudaInfo& info, std::string_view driver_error);

/// The device asked for, or else the GPU if there is one. Throws if CUDA is asked for in vain.
Device choose_device(std::optional<Device> wanted);

/// "NVIDIA H100", or "AMD EPYC (AVX-512)".
std::string describe(Device device);

}  // namespace kinescope
