#include "kernels/runtime/device.hpp"

#include <oneapi/tbb/info.h>
#include <xbyak/xbyak_util.h>

#include <array>
#include <atomic>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/gpu_fault.hpp"
#include "kernels/runtime/guest.hpp"

namespace kinescope {
namespace {

constexpr int oldest_architecture = 75;  // CUDA 13 compiles for Turing and later.

std::atomic<int> selected_index = 0;

int gpu_index() { return GpuVisit::visited().value_or(selected_index.load()); }

std::string cpu_brand() {
  std::array<std::uint32_t, 13> words{};
  for (size_t leaf = 0; leaf < 3; ++leaf) {
    Xbyak::util::Cpu::getCpuid(0x80000002 + leaf, &words[4 * leaf]);
  }
  const std::string brand = reinterpret_cast<const char*>(words.data());
  const size_t first = brand.find_first_not_of(' ');
  if (first == std::string::npos) return "x86-64";
  return brand.substr(first, brand.find_last_not_of(' ') + 1 - first);
}

GpuInfo probe_gpu(int index) {
  cudaDeviceProp properties{};
  int memory_kilohertz = 0;
  CUDA_CHECK(cudaGetDeviceProperties, &properties, index);
  CUDA_CHECK(cudaDeviceGetAttribute, &memory_kilohertz, cudaDevAttrMemoryClockRate, index);
  return {.name = properties.name,
          .architecture = 10 * properties.major + properties.minor,
          .multiprocessors = properties.multiProcessorCount,
          .memory_bytes = properties.totalGlobalMem,
          .l2_bytes = static_cast<size_t>(properties.l2CacheSize),
          .peak_bytes_per_second = 2e3 * memory_kilohertz * properties.memoryBusWidth / 8,
          .index = index,
          .bus_id = formatted("{:08x}:{:02x}:{:02x}.0", properties.pciDomainID, properties.pciBusID,
                              properties.pciDeviceID),
          .warp_threads = properties.warpSize,
          .block_threads = properties.maxThreadsPerBlock,
          .block_shared_bytes = properties.sharedMemPerBlockOptin,
          .reserved_shared_bytes = properties.reservedSharedMemPerBlock,
          .resident_threads = properties.maxThreadsPerMultiProcessor,
          .resident_blocks = properties.maxBlocksPerMultiProcessor,
          .registers = properties.regsPerMultiprocessor,
          .shared_bytes = properties.sharedMemPerMultiprocessor};
}

CudaInfo probe_cuda() {
  CudaInfo info{.runtime_version = CUDART_VERSION};
  std::string driver_error;
  try {
    const GpuTrial trial;
    int count = 0;
    CUDA_CHECK(cudaDriverGetVersion, &info.driver_version);
    CUDA_CHECK(cudaGetDeviceCount, &count);
    for (int i = 0; i < count; ++i) info.gpus.push_back(probe_gpu(i));
  } catch (const Error& error) {
    driver_error = error.what();
  }
  info.problem = explain_cuda_problem(info, driver_error);
  return info;
}

}  // namespace

std::string_view to_string(InstructionSet instructions) {
  return std::array{"interpreted", "AVX2", "AVX-512"}[static_cast<size_t>(instructions)];
}

const CpuInfo& cpu_info() {
  static const CpuInfo info = [] {
    using Xbyak::util::Cpu;
    const Cpu cpu;
    return CpuInfo{cpu_brand(), tbb::info::default_concurrency(),
                   cpu.has(Cpu::tAVX512F | Cpu::tAVX512DQ) ? InstructionSet::avx512
                   : cpu.has(Cpu::tAVX2 | Cpu::tFMA)       ? InstructionSet::avx2
                                                           : InstructionSet::interpreted};
  }();
  return info;
}

const CudaInfo& cuda_info() {
  static const CudaInfo info = probe_cuda();
  return info;
}

const GpuInfo& selected_gpu() {
  choose_device(Device::cuda);
  const GpuInfo& gpu = cuda_info().gpus[gpu_index()];
  CUDA_CHECK(cudaSetDevice, gpu.index);
  return gpu;
}

void select_gpu(int index) {
  selected_index = cuda_info().gpus.at(index).index;
  selected_gpu();
}

std::string cuda_version_text(int version) {
  return formatted("{}.{}", version / 1000, version % 1000 / 10);
}

std::string explain_cuda_problem(const CudaInfo& info, std::string_view driver_error) {
  if (info.driver_version == 0) return "No NVIDIA driver is installed.";
  if (info.driver_version / 1000 < info.runtime_version / 1000) {
    return formatted(
        "The NVIDIA driver supports CUDA {}, and {}.0 is needed. Install driver 580 or later.",
        cuda_version_text(info.driver_version), info.runtime_version / 1000);
  }
  if (info.gpus.empty()) return formatted("No NVIDIA GPU was found. {}", driver_error);
  if (const GpuInfo& gpu = info.gpus.front(); gpu.architecture < oldest_architecture) {
    return formatted("The {} has compute capability {:.1f}, and {:.1f} or later is needed.",
                     gpu.name, gpu.architecture / 10.0, oldest_architecture / 10.0);
  }
  return {};
}

Device choose_device(std::optional<Device> wanted) {
  if (wanted == Device::cpu) return Device::cpu;
  if (cuda_info().usable()) return Device::cuda;
  if (wanted) throw Error("CUDA cannot be used. {} Use --device cpu.", cuda_info().problem);
  return Device::cpu;
}

std::string describe(Device device) {
  if (device == Device::cuda) return cuda_info().gpus.at(gpu_index()).name;
  return formatted("{} ({})", cpu_info().name, to_string(cpu_info().instructions));
}

}  // namespace kinescope
