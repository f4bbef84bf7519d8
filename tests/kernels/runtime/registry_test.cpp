#include "kernels/runtime/registry.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "engine/io/files.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/workload.hpp"
#include "kernels/trace/cuda_source.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

KernelConfig any_variant(Device device) {
  KernelConfig config = GENERATE(
      KernelConfig{.precision = Precision::f32},
      KernelConfig{.precision = Precision::f32, .layout = Layout::batch_last, .fast_math = true},
      KernelConfig{.f32_outputs = true, .live_parameters = true, .block_size = 64, .tile = 16},
      KernelConfig{.staged = false});
  config.device = device;
  return config;
}

TEST_CASE("Every kernel compiles with NVRTC") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const KernelConfig config = any_variant(Device::cuda);
  for (const KernelEntry& entry : registry()) {
    CAPTURE(entry.name);
    const auto function = entry.trace({robot.tree, robot.tool}, config.live_parameters);
    const std::string source = trace::emit_cuda(trace::lower(*function, config), config).text;
    CHECK(compile_to_cubin({source, 90, config.fast_math}).starts_with("\177ELF"));
  }
}

DEVICE_TEST("Every kernel agrees with the f64 interpreter at awkward sizes") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelConfig config = any_variant(device);
  for (const KernelEntry& entry : registry()) {
    const auto kernel = entry.prepare(subject, config);
    const auto reference = entry.prepare(subject, {.instructions = InstructionSet::interpreted});
    for (const size_t count : {2, 31, 33, 1025, 5120}) {
      CAPTURE(entry.name, count);
      Workload workload(*kernel, count, own_memory(device));
      workload.launch();
      CHECK(workload.error_against(*reference) < KernelEntry::tolerance(config));
    }
  }
}

TEST_CASE("Host arrays pass through the GPU in chunks", "[gpu]") {
  const Robot robot = load_robot("panda", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelEntry& entry = find_kernel(GENERATE("inverse-dynamics", "quintic-trajectory"));
  const auto kernel = entry.prepare(subject, {.device = available(Device::cuda)});
  Workload workload(*kernel, 300 * 1024, GENERATE(Memory::pageable, Memory::pinned));
  workload.launch();
  CHECK(workload.error_against(*entry.prepare(subject, {})) == 0);
}

TEST_CASE("A damaged cached kernel is compiled again") {
  const ScratchFolder cache;
  const CompileRequest request{R"(extern "C" __global__ void one(int* x) { *x = 1; })"};
  const std::string cubin = compile_to_cubin(request, cache.path());
  const auto file = std::filesystem::directory_iterator(cache.path())->path();
  const std::string stored = read_file(file);
  cache.write(file.filename().string(), stored.substr(0, stored.size() / 2));
  CHECK(compile_to_cubin(request, cache.path()) == cubin);
  CHECK(read_file(file) == stored);
  CHECK_THROWS_WITH(compile_to_cubin({"nonsense"}), says("kernel.cu(1)"));
}

TEST_CASE("The reason for not using a GPU names the cure") {
  const auto reason = [](int driver, std::vector<GpuInfo> gpus) {
    return explain_cuda_problem({driver, 13000, std::move(gpus)}, "");
  };
  CHECK_THAT(reason(0, {}), says("No NVIDIA driver"));
  CHECK_THAT(reason(12040, {}), says("CUDA 12.4") && says("driver 580"));
  CHECK_THAT(reason(13000, {}), says("No NVIDIA GPU"));
  CHECK_THAT(reason(13000, {{"GTX 1080", 61}}), says("GTX 1080") && says("7.5"));
  CHECK(reason(13020, {{"H100", 90}}).empty());
}

}  // namespace
}  // namespace kinescope::test
