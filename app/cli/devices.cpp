#include <nlohmann/json.hpp>

#include <format>
#include <ostream>

#include "app/cli/command.hpp"

namespace kinescope::cli {
namespace {

std::string version_text(int version) {
  return std::format("{}.{}", version / 1000, version % 1000 / 10);
}

Json devices_json(Device device) {
  const CpuInfo& cpu = cpu_info();
  const CudaInfo& cuda = cuda_info();
  Json json{{"device", to_string(device)},
            {"fallback_reason", cuda.usable() ? Json() : Json(cuda.problem)},
            {"cpu",
             {{"name", cpu.name},
              {"threads", cpu.threads},
              {"instructions", to_string(cpu.instructions)}}},
            {"driver_version",
             cuda.driver_version > 0 ? Json(version_text(cuda.driver_version)) : Json()},
            {"runtime_version", version_text(cuda.runtime_version)},
            {"gpus", Json::array()}};
  for (const GpuInfo& gpu : cuda.gpus) {
    json["gpus"].push_back({{"name", gpu.name},
                            {"compute_capability", gpu.architecture / 10.0},
                            {"multiprocessors", gpu.multiprocessors},
                            {"memory_bytes", gpu.memory_bytes},
                            {"l2_bytes", gpu.l2_bytes},
                            {"peak_bytes_per_second", gpu.peak_bytes_per_second}});
  }
  return json;
}

}  // namespace

void devices(const Options& options, const Console& console) {
  const Device device = choose_device(options.compute.device);
  if (options.json) return print_json(console, devices_json(device));

  const CudaInfo& cuda = cuda_info();
  console.out << std::format("CPU: {}, {} threads\n", describe(Device::cpu), cpu_info().threads);
  for (const GpuInfo& gpu : cuda.gpus) {
    console.out << std::format(
        "GPU: {}, compute capability {:.1f}, {} multiprocessors, {} MiB at {:.0f} GB/s, {} MiB of "
        "L2\n",
        gpu.name, gpu.architecture / 10.0, gpu.multiprocessors, gpu.memory_bytes >> 20,
        gpu.peak_bytes_per_second / 1e9, gpu.l2_bytes >> 20);
  }
  console.out << std::format("CUDA: runtime {}, driver {}\n", version_text(cuda.runtime_version),
                             cuda.driver_version > 0 ? version_text(cuda.driver_version) : "none");
  console.out << std::format("Kernels run on the {}.{}\n",
                             device == Device::cuda ? "first GPU" : "CPU",
                             cuda.usable() ? "" : " " + cuda.problem);
}

}  // namespace kinescope::cli
