#include "kernels/runtime/registry.hpp"

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <random>
#include <set>

#include "engine/io/files.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/workload.hpp"
#include "kernels/trace/traced_kernel.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

KernelConfig any_mode(Device device) {
  KernelConfig config = GENERATE(
      KernelConfig{.precision = Precision::f32}, KernelConfig{.precision = Precision::f16},
      KernelConfig{.precision = Precision::f32, .layout = Layout::batch_last, .fast_math = true},
      KernelConfig{.output = Precision::f32, .live_parameters = true});
  config.device = device;
  return config;
}

TEST_CASE("Every kernel compiles with NVRTC") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  KernelConfig config = any_mode(Device::cuda);
  static const ScratchFolder cache;  // Some kernels have the same source in several modes.
  for (const KernelEntry& entry : registry()) {
    CAPTURE(entry.name);
    config.tuning = entry.default_tuning(subject, config);
    if (config.live_parameters)
      config.tuning = Tuning{.items = 2, .grid = 4, .registers = 64, .variant = 1};
    CHECK(
        compile_to_cubin(entry.cuda_source(subject, config), cache.path()).starts_with("\177ELF"));
  }
}

DEVICE_TEST("Every kernel agrees with plain f64 at awkward sizes") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelConfig config = any_mode(device);
  for (const KernelEntry& entry : registry()) {
    const auto kernel = entry.prepare(subject, config);
    const auto reference = entry.reference(subject);
    for (const size_t count : {2, 31, 33, 1025, 20480}) {
      if (entry.is_cubic && count > 1025) continue;
      CAPTURE(entry.name, count, to_string(config.precision));
      CHECK(Workload(*kernel, *reference, count, own_memory(device)).error_of(*kernel) <
            entry.tolerance(kernel->config()));
    }
  }
}

DEVICE_TEST("A tuning never changes a result, and an impossible one is refused") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelEntry& entry =
      find_kernel(GENERATE("inverse-dynamics", "rollout", "quintic-trajectory", "multiply-add",
                           "shrink", "reduce-min", "swap-axes"));
  KernelConfig config{.device = device};
  Workload workload(*entry.prepare(subject, config), *entry.reference(subject), 69 * 1024,
                    own_memory(device));
  std::mt19937 random(Catch::getSeed());
  for (int tried = 0; tried < 6;) {
    Tuning& tuning = config.tuning.emplace();
    for (const Knob& knob : entry.knobs(config))
      tuning.*knob.member = knob.values[random() % knob.values.size()];
    // These two round differently.
    tuning.method = 0;
    if (entry.family == Family::robot && tuning.variant == trace::team) continue;
    CAPTURE(entry.name, tuning_text(tuning, entry.knobs(config)));
    std::unique_ptr<Kernel> kernel;
    try {
      kernel = entry.prepare(subject, config);
    } catch (const std::exception& error) {
      REQUIRE_THAT(error.what(), says("threads") || says("shared memory"));
      continue;
    }
    CHECK(workload.error_of(*kernel) == 0);
    ++tried;
  }
  config.tuning = Tuning{.block_x = 33, .threads = 0};
  CHECK_THROWS_WITH(entry.prepare(subject, config), says("Choose from"));
}

TEST_CASE("A team gives the same bits for every block size, in either layout", "[gpu]") {
  const Robot robot = load_robot(GENERATE("go2", "rover"), {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelEntry& entry = find_kernel(GENERATE("mass-matrix", "regressor", "step-gradient"));
  KernelConfig config{.device = available(Device::cuda),
                      .precision = Precision::f32,
                      .layout = GENERATE(Layout::batch_first, Layout::batch_last),
                      .live_parameters = true};
  std::set<double> errors;
  std::optional<Workload> workload;
  for (const int threads : {32, 96, 256}) {
    config.tuning =
        Tuning{.block_x = threads, .grid = threads == 96 ? 2 : 0, .variant = trace::team};
    const auto kernel = entry.prepare(subject, config);
    if (!workload) workload.emplace(*kernel, *entry.reference(subject), 5003, Memory::device);
    errors.insert(workload->error_of(*kernel));
  }
  CAPTURE(entry.name);
  CHECK(errors.size() == 1);
  CHECK(*errors.begin() < entry.tolerance(config));
}

TEST_CASE("A long chain with a follower fits a small GPU's shared memory", "[gpu]") {
  const KernelConfig config{.device = available(Device::cuda),
                            .tuning = Tuning{.variant = trace::team}};
  Tree tree{.links = {Link{}}};
  for (int i = 0; i < 36; ++i) {
    tree.links.push_back({.parent = i,
                          .origin = {.translation = {0.02, 0, 0.1}},
                          .joint = {.type = JointType::revolute, .axis = glm::dmat3(1)[i % 3]},
                          .inertial = {1, {0, 0.01, 0.05}, glm::dmat3(0.01)}});
  }
  tree.links.back().joint.mimic = Mimic{3, 0.5};
  tree.number_coordinates();
  const KernelEntry& entry = find_kernel(GENERATE("forward-dynamics", "coriolis"));
  const auto kernel = entry.prepare({tree}, config);
  CHECK(kernel->occupancy(1)->shared_bytes < 24 << 10);
  CHECK(Workload(*kernel, *entry.reference({tree}), 100, Memory::device).error_of(*kernel) < 1e-9);
}

TEST_CASE("Host arrays pass through the GPU, whole or in chunks", "[gpu]") {
  const Robot robot = load_robot("panda", {.visuals = false});
  const Subject subject{robot.tree, robot.tool};
  const KernelEntry& entry =
      find_kernel(GENERATE("inverse-dynamics", "quintic-trajectory", "reduce-max", "swap-axes"));
  const auto kernel = entry.prepare(subject, {.device = available(Device::cuda)});
  for (const size_t count : {16, 2048, 200 * 1024}) {
    for (const Memory memory : {Memory::pageable, Memory::pinned}) {
      CHECK(Workload(*kernel, *entry.reference(subject), count, memory).error_of(*kernel) == 0);
    }
  }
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
