#include <nlohmann/json.hpp>

#include "engine/io/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

void choose(User& user, const char* list, const char* option) {
  user.click(list);
  user.click(option);
}

DEVICE_TEST("A launch setting is measured, compared with a pinned one, and reaches the scene") {
  const bool is_gpu = device == Device::cuda;
  const auto knob = is_gpu ? &Tuning::block_x : &Tuning::tile;
  User user("pendulum", device);
  Lab& lab = user.bench.lab;
  user.click("Kernels");
  choose(user, "Size", "128");
  user.click("Pin");
  const int usual = lab.pinned->measured->tuning.*knob;
  choose(user, is_gpu ? "Block x" : "Tile", "256");

  REQUIRE(lab.reading()->measured);
  CHECK(lab.reading()->measured->tuning.*knob == 256);
  CHECK(lab.reading()->measured->occupancy.has_value() == is_gpu);
  CHECK(usual != 256);
  CHECK((*user.bench.preview().kernels().tuning_of("inverse-dynamics")).*knob == 256);

  user.click("Source…");
  CHECK_THAT(lab.reading()->source, says("__global__ void inverse_dynamics_kernel"));
  user.click("Close");
  user.click("Automatic");
  CHECK((*user.bench.preview().kernels().tuning_of("inverse-dynamics")).*knob == usual);
}

DEVICE_TEST("The tuner's winner is stored, exported and forgotten") {
  const ScratchFolder folder;
  User user("pendulum", device);
  Lab& lab = user.bench.lab;
  user.click("Tuner");
  choose(user, "Size", "128");
  user.set("Budget", "1");
  user.click("Tune");
  REQUIRE(lab.result());
  REQUIRE(lab.winners().size() == 1);
  CHECK(lab.winners()[0].key.mode == "f32 batch-first");

  user.click("Trials");
  user.click("Export trials…");
  user.enter(folder / "trials.csv");
  CHECK(std::cmp_equal(std::ranges::count(read_file(folder / "trials.csv"), '\n'),
                       lab.result()->trials.size() + 1));
  user.click("Stored winners");
  user.click("Forget");
  CHECK(TuningStore().winners().empty());
}

DEVICE_TEST("The profiler records frames, pauses when zoomed, and saves a trace") {
  const ScratchFolder folder;
  User user("pendulum", device);
  user.click("Profiler");
  user.set("Goal pivot", "30");
  user.screen.capture();
  user.click("Save trace…");
  user.enter(folder / "trace");
  const std::string trace = read_file(folder / "trace.json");
  CHECK(nlohmann::json::accept(trace));
  CHECK_THAT(trace, says("\"frame\"") && says("link-poses") && says("OpenGL"));

  user.point(user.place("Range timeline"));
  user.screen.step();
  user.scroll(1);
  user.wait();
  CHECK(user.sees("Resume"));
  user.click("Start Nsight capture");
  CHECK(user.sees("Stop Nsight capture") == (device == Device::cuda));
  profiler::stop_recording();
}

DEVICE_TEST("The GPU tab measures ceilings, and moves the kernels to the CPU") {
  User user("pendulum", device);
  user.click("GPU");
  CHECK(user.bench.lab.ceilings()->copy > 0);
  choose(user, "Run on", "CPU");
  CHECK(user.bench.device() == Device::cpu);
  CHECK(user.screen.interface().viewport().path() == DrawPath::upload);
  if (device == Device::cpu) return;
  choose(user, "Run on", ("GPU 0: " + cuda_info().gpus[0].name).c_str());
  CHECK(user.bench.device() == Device::cuda);
}

}  // namespace
}  // namespace kinescope::test
