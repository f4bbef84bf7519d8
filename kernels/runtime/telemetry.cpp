#include "kernels/runtime/telemetry.hpp"

#include <dlfcn.h>

#include <array>

#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/memory_pool.hpp"

namespace kinescope {
namespace {

// NVML comes with the driver, so it is looked for when it is needed. These values are from nvml.h.
constexpr int core_clock = 1;
constexpr int memory_clock = 2;
constexpr int die_sensor = 0;
constexpr unsigned long long power_cap = 0x4;
constexpr unsigned long long hardware_slowdown = 0x8;
constexpr unsigned long long thermal_slowdown = 0x20 | 0x40;

template <class... Args>
bool nvml(const char* name, Args... args) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Args...)>(function)(args...) == 0;
}

void ask_nvml(const GpuInfo& gpu, Telemetry& now) {
  static const bool started = nvml("nvmlInit_v2");
  void* device = nullptr;
  if (!started || !nvml("nvmlDeviceGetHandleByPciBusId_v2", gpu.bus_id.c_str(), &device)) return;

  std::array<char, 80> version{};
  if (nvml("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()})) {
    now.driver = version.data();
  }
  const auto read = [&](const char* name, auto... which) {
    std::array<unsigned, 2> values{};  // Utilisation is two: the cores', then the memory's.
    return nvml(name, device, which..., values.data()) ? std::optional(values[0]) : std::nullopt;
  };
  now.core_megahertz = read("nvmlDeviceGetClockInfo", core_clock);
  now.memory_megahertz = read("nvmlDeviceGetClockInfo", memory_clock);
  now.milliwatts = read("nvmlDeviceGetPowerUsage");
  now.celsius = read("nvmlDeviceGetTemperature", die_sensor);
  now.busy_percent = read("nvmlDeviceGetUtilizationRates");

  unsigned long long reasons = 0;
  nvml("nvmlDeviceGetCurrentClocksEventReasons", device, &reasons);
  if ((reasons & hardware_slowdown) != 0) now.throttling = "a hardware slowdown";
  if ((reasons & thermal_slowdown) != 0) now.throttling = "heat";
  if ((reasons & power_cap) != 0) now.throttling = "its power limit";
}

}  // namespace

Telemetry read_telemetry() {
  const GpuInfo& gpu = selected_gpu();
  const MemoryPool pool = MemoryPool::shared();
  Telemetry now{.pool_used_bytes = pool.used_bytes(), .pool_held_bytes = pool.held_bytes()};
  size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo, &now.free_bytes, &total);
  ask_nvml(gpu, now);
  return now;
}

}  // namespace kinescope
