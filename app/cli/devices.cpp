#include <nlohmann/json.hpp>

#include "app/cli/command.hpp"
#include "engine/compute/device_facts.hpp"

namespace kinescope::cli {
namespace {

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
             cuda.driver_version > 0 ? Json(cuda_version_text(cuda.driver_version)) : Json()},
            {"runtime_version", cuda_version_text(cuda.runtime_version)},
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

Json ceilings_json(const Ceilings& ceilings) {
  return {{"copy", ceilings.copy},
          {"fill", ceilings.fill},
          {"pinned_upload", ceilings.pinned_upload},
          {"pinned_download", ceilings.pinned_download},
          {"pageable_upload", ceilings.pageable_upload},
          {"pageable_download", ceilings.pageable_download},
          {"f32_flops", 2 * ceilings.f32},
          {"f64_flops", 2 * ceilings.f64}};
}

void print_facts(const Console& console, const std::vector<Fact>& facts) {
  for (const auto& [name, value] : facts) console.out << formatted("{:<20}{}\n", name, value);
  console.out << '\n';
}

}  // namespace

void devices(const Options& options, const Console& console) {
  const Device device = choose_device(options.compute.device);
  const auto measure = [&] { return measure_ceilings(options.compute.config(device)); };
  if (options.json) {
    Json json = devices_json(device);
    if (options.measure) json["ceilings"] = ceilings_json(measure());
    return print_json(console, json);
  }

  const CudaInfo& cuda = cuda_info();
  print_facts(console, facts_of(cpu_info()));
  for (const GpuInfo& gpu : cuda.gpus) print_facts(console, facts_of(gpu));
  if (device == Device::cuda) print_facts(console, facts_of(read_telemetry()));
  if (options.measure) print_facts(console, facts_of(measure()));
  console.out << formatted("Kernels run on the {}.{}\n",
                           device == Device::cuda ? "first GPU" : "CPU",
                           cuda.usable() ? "" : " " + cuda.problem);
}

}  // namespace kinescope::cli
