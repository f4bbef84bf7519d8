#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include <set>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"
#include "engine/io/image.hpp"
#include "engine/io/npz.hpp"
#include "kernels/runtime/registry.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

NamedArrays one_array(const char* name, std::vector<size_t> shape,
                      const std::vector<double>& values) {
  NamedArrays arrays;
  arrays[name] = Array(std::move(shape), values);
  return arrays;
}

TEST_CASE("inspect describes a robot") {
  const auto robot = run_json({"inspect", "panda"});
  CHECK(robot["dof"] == 8);
  CHECK(robot["joints"][7] == "panda_finger_joint1");
  CHECK(robot["warnings"].empty());

  const auto pendulum = run_json({"inspect", "pendulum"});
  CHECK(pendulum["mass"] == 1);
  CHECK(pendulum["bounds"][1][2].get<double>() == Approx(0.75));
}

DEVICE_TEST("eval reads what NumPy wrote") {
  const ScratchFolder folder;
  const std::string input = fixture("pinocchio/ur5.npz");
  succeed({"eval", "ur5", "inverse-dynamics", "--frame", "tool0", "--device",
           std::string(to_string(device)), "--in", input, "-o", folder / "out.npz"});
  CHECK(relative_error(NpzReader(folder / "out.npz").numbers("tau").to_doubles(),
                       NpzReader(input).numbers("tau_with_wrench").to_doubles()) < 1e-9);
}

TEST_CASE("eval matches columns by joint name") {
  const ScratchFolder folder;
  const auto names = run_json({"inspect", "cart-pole"})["joints"].get<std::vector<std::string>>();
  write_npz(folder / "own.npz", one_array("q", {1, 2}, {0.1, 0.7}));
  write_npz(folder / "swapped.npz", one_array("q", {1, 2}, {0.7, 0.1}),
            {{"joint_names", {names[1], names[0]}}});
  const auto pose = [&](const char* input) {
    succeed({"eval", "cart-pole", "pose", "--in", folder / input, "-o", folder / "out.npz"});
    return NpzReader(folder / "out.npz").numbers("pose").to_doubles();
  };
  CHECK(pose("own.npz") == pose("swapped.npz"));
}

TEST_CASE("eval refuses bad arrays, and leaves the earlier output") {
  const ScratchFolder folder;
  const std::string in = folder / "in.npz";
  const std::string out = folder.write("out.npz", "earlier");
  const auto message = [&](const NamedArrays& arrays) {
    write_npz(in, arrays);
    return refusal({"eval", "pendulum", "pose", "--in", in, "-o", out});
  };
  CHECK_THAT(message(one_array("q", {1, 2}, {0, 0})), says("(1, 2)") && says("(1, 1)"));
  CHECK_THAT(message(one_array("x", {1, 1}, {0})), says("no array named 'q'"));
  CHECK_THAT(message(one_array("q", {2, 1}, {0, std::nan("")})), says("row 1"));
  folder.write("in.npz", "text");
  CHECK_THAT(refusal({"eval", "pendulum", "pose", "--in", in, "-o", out}), says("in.npz"));
  CHECK(read_file(out) == "earlier");
}

DEVICE_TEST("eval runs vector kernels on NumPy's complex, half and Fortran arrays") {
  const ScratchFolder folder;
  const auto out = [&](const char* kernel, const char* input, const char* precision) {
    succeed({"eval", "pendulum", kernel, "--in", fixture(input), "--precision", precision,
             "--device", std::string(to_string(device)), "-o", folder / "out.npz"});
    return NpzReader(folder / "out.npz").numbers("out");
  };
  const Array swapped = out("swap-axes", "numpy/complex.npz", "f32");
  CHECK((swapped.is_complex && swapped.shape() == std::vector<size_t>{3, 2, 2}));
  CHECK(swapped.to_doubles() == std::vector<double>{0, 0, 3, -3, 1, -1, 4, -4, 2, -2, 5, -5});

  const Array cast = out("cast", "numpy/fortran_half.npz", "f64");
  CHECK((cast.precision() == Precision::f64 && cast.shape() == std::vector<size_t>{2, 2, 3}));
  CHECK(cast.to_doubles() == std::vector<double>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  CHECK(out("shrink", "numpy/fortran_half.npz", "f16").to_doubles() ==
        std::vector<double>{0, 3, 6, 9});
  CHECK(out("reduce-max", "numpy/fortran_half.npz", "f32").shape().empty());
  CHECK_THAT(refusal({"eval", "pendulum", "abs", "--in", fixture("numpy/complex.npz"), "-o",
                      folder / "out.npz"}),
             says("complex"));
}

TEST_CASE("A wrong call exits with 2") {
  CHECK(run({"inspect"}).status == 2);
  CHECK(run({"devices", "--device", "tpu"}).status == 2);
  CHECK(run({"--help"}).status == 0);
}

TEST_CASE("devices says why a GPU is not used, and cuda does not fall back") {
  const auto devices = run_json({"devices"});
  CHECK(devices["device"] == (cuda_info().usable() ? "cuda" : "cpu"));
  CHECK(devices["fallback_reason"].is_null() == cuda_info().usable());
  CHECK(run({"devices", "--device", "cuda"}).status == (cuda_info().usable() ? 0 : 1));
}

DEVICE_TEST("kernels and bench walk the registry") {
  const std::string name(to_string(device));
  const auto kernels = run_json({"kernels"});
  const auto results = run_json({"bench", "--batch", "64", "--seconds", "0", "--device", name});
  REQUIRE(kernels.size() == registry().size());
  REQUIRE(results.size() == registry().size());
  for (size_t i = 0; i < results.size(); ++i) {
    CHECK(results[i]["kernel"] == kernels[i]["name"]);
    CHECK(results[i]["device"] == name);
    CHECK(results[i]["batch"] == 64);
    CHECK(results[i]["min_us"] <= results[i]["median_us"]);
    CHECK(results[i]["median_us"] <= results[i]["max_us"]);
  }
}

TEST_CASE("screenshot draws the asked size and tab") {
  const ScratchFolder folder;
  const auto shot = [&](const char* tab) {
    succeed({"screenshot", "pendulum", "--size", "640x400", "--tab", tab, "-o", folder / "a.png"});
    return decode_image(read_file(folder / "a.png"));
  };
  const Image image = shot("robot");
  CHECK((image.width == 640 && image.height == 400));
  const auto upper_half = [](const Image& of) {
    return std::string(of.rgba.begin(), of.rgba.begin() + of.rgba.size() / 2);
  };
  CHECK((upper_half(image) != upper_half(shot("Setup"))));
  CHECK_THAT(refusal({"screenshot", "pendulum", "--tab", "nope", "-o", folder / "b.png"}),
             says("Trajectory, Dynamics, Collision"));
}

TEST_CASE("With no display, the demo runs offscreen and says where its files are") {
  const Outcome outcome = succeed({"--size", "640x400"});
  const auto folder = state_folder() / "demo";
  CHECK_THAT(outcome.out, says(folder / "screenshot.png") && says(folder / "trajectory.csv"));
  CHECK(decode_image(read_file(folder / "screenshot.png")).width == 640);
  const auto swing = read_columns(folder / "trajectory.csv")["panda_joint1/position"];
  CHECK(swing.back() - swing.front() > 1);
}

}  // namespace
}  // namespace kinescope::test
