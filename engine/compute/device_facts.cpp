#include "engine/compute/device_facts.hpp"

#include "kernels/runtime/formatted.hpp"

namespace kinescope {
namespace {

std::string mebibytes(size_t bytes) { return formatted("{} MiB", bytes >> 20); }

}  // namespace

std::vector<Fact> facts_of(const CpuInfo& cpu) {
  return {{"CPU", cpu.name},
          {"Threads", std::to_string(cpu.threads)},
          {"Instructions", std::string(to_string(cpu.instructions))}};
}

std::vector<Fact> facts_of(const GpuInfo& gpu) {
  return {
      {"GPU", gpu.name},
      {"Compute capability", formatted("{:.1f}", gpu.architecture / 10.0)},
      {"CUDA", formatted("runtime {}, driver {}", cuda_version_text(cuda_info().runtime_version),
                         cuda_version_text(cuda_info().driver_version))},
      {"Memory", formatted("{}, rated at {:.0f} GB/s", mebibytes(gpu.memory_bytes),
                           gpu.peak_bytes_per_second / 1e9)},
      {"L2 cache", mebibytes(gpu.l2_bytes)},
      {"Multiprocessors", std::to_string(gpu.multiprocessors)},
      {"Each holds", formatted("{} threads, {} blocks", gpu.resident_threads, gpu.resident_blocks)},
      {"Each has", formatted("{} registers, {} KiB shared", gpu.registers, gpu.shared_bytes >> 10)},
      {"Largest block",
       formatted("{} threads, {} KiB shared", gpu.block_threads, gpu.block_shared_bytes >> 10)},
      {"Warp", formatted("{} threads", gpu.warp_threads)}};
}

std::vector<Fact> facts_of(const Telemetry& now) {
  std::vector<Fact> facts{{"Free memory", mebibytes(now.free_bytes)},
                          {"Pool", formatted("{} used of {}", mebibytes(now.pool_used_bytes),
                                             mebibytes(now.pool_held_bytes))}};
  const auto add = [&](const char* name, std::optional<unsigned> value, const char* unit,
                       unsigned scale = 1) {
    if (value) facts.push_back({name, formatted("{}{}", *value / scale, unit)});
  };
  add("Utilisation", now.busy_percent, "%");
  add("Core clock", now.core_megahertz, " MHz");
  add("Memory clock", now.memory_megahertz, " MHz");
  add("Temperature", now.celsius, " °C");
  add("Power", now.milliwatts, " W", 1000);
  if (!now.throttling.empty()) facts.push_back({"Throttled by", now.throttling});
  if (!now.driver.empty()) facts.push_back({"Driver", now.driver});
  return facts;
}

std::vector<Fact> facts_of(const Ceilings& ceilings) {
  std::vector<Fact> facts;
  const auto add = [&](const char* name, double rate, const char* unit) {
    if (rate > 0) facts.push_back({name, formatted("{:.1f} {}", rate / 1e9, unit)});
  };
  add("Copy", ceilings.copy, "GB/s");
  add("Fill", ceilings.fill, "GB/s");
  add("Pinned upload", ceilings.pinned_upload, "GB/s");
  add("Pinned download", ceilings.pinned_download, "GB/s");
  add("Pageable upload", ceilings.pageable_upload, "GB/s");
  add("Pageable download", ceilings.pageable_download, "GB/s");
  add("FP32", 2 * ceilings.f32, "GFLOP/s");
  add("FP64", 2 * ceilings.f64, "GFLOP/s");
  return facts;
}

}  // namespace kinescope
