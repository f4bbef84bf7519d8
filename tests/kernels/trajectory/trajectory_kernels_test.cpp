#include <catch2/catch_approx.hpp>

#include <cmath>

#include "engine/io/npz.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

DEVICE_TEST("A spline through samples of a cubic that starts and ends at rest is that cubic") {
  const auto cubic = [](double t) { return 1 + 6 * t * t - t * t * t; };  // At rest at 0 and at 4.
  const ScratchFolder folder;
  NamedArrays inputs;
  inputs["waypoints"] = Array({1, 4, 1}, std::array{cubic(0), cubic(0.5), cubic(2.7), cubic(4)});
  inputs["duration"] = Array({1, 3}, std::array{0.5, 2.2, 1.3});
  write_npz(folder / "in.npz", inputs);
  succeed({"eval", "pendulum", "spline-trajectory", "--in", folder / "in.npz", "--samples", "41",
           "--device", std::string(to_string(device)), "-o", folder / "out.npz"});
  const NpzReader file(folder / "out.npz");
  const std::vector<double> q = file.numbers("q").to_doubles();
  const std::vector<double> v = file.numbers("v").to_doubles();
  const std::vector<double> a = file.numbers("a").to_doubles();
  CHECK(q.back() == cubic(4));
  for (int i = 0; i <= 40; ++i) {
    const double t = i / 10.0;
    CHECK(q[i] == Approx(cubic(t)));
    CHECK(v[i] == Approx(12 * t - 3 * t * t).margin(1e-12));
    CHECK(a[i] == Approx(12 - 6 * t).margin(1e-12));
  }
}

DEVICE_TEST("Each joint of an arm gets the spline that it would have alone") {
  const ScratchFolder folder;
  const auto spline_of = [&](const char* robot, size_t width) {
    std::vector<double> waypoints;
    for (const double value : {0.3, -1.0, 0.9, 0.1})
      waypoints.insert(waypoints.end(), width, value);
    NamedArrays inputs;
    inputs["waypoints"] = Array({1, 4, width}, waypoints);
    inputs["duration"] = Array({1, 3}, std::array{0.5, 2.2, 1.3});
    write_npz(folder / "in.npz", inputs);
    succeed({"eval", robot, "spline-trajectory", "--in", folder / "in.npz", "--samples", "9",
             "--device", std::string(to_string(device)), "-o", folder / "out.npz"});
    const NpzReader file(folder / "out.npz");
    std::vector<double> of_last_joint;
    for (const char* name : {"q", "v", "a"}) {
      const std::vector<double> rows = file.numbers(name).to_doubles();
      for (size_t i = width - 1; i < rows.size(); i += width) of_last_joint.push_back(rows[i]);
    }
    return of_last_joint;
  };
  CHECK(relative_error(spline_of("ur5", 6), spline_of("pendulum", 1)) < 1e-13);
}

DEVICE_TEST("Optimal timing speeds up, cruises and brakes, whatever the signs of its rows") {
  constexpr size_t points = 201;
  // The rows: |s''| <= 2, written with either sign; s'^2 <= 1; and one that says nothing.
  const auto repeated = [](std::vector<double> row) {
    std::vector<double> all;
    for (size_t i = 0; i < points; ++i) all.insert(all.end(), row.begin(), row.end());
    return Array({1, points, row.size()}, all);
  };
  const ScratchFolder folder;
  NamedArrays inputs;
  inputs["a"] = repeated({1, -1, 0, 0});
  inputs["b"] = repeated({0, 0, 1, 0});
  inputs["low"] = repeated({-9, -2, -1, -1});
  inputs["high"] = repeated({9, 2, 1, 1});
  inputs["step"] = Array({1, points - 1}, std::vector(points - 1, 0.005));
  write_npz(folder / "in.npz", inputs);
  succeed({"eval", "pendulum", "optimal-timing", "--in", folder / "in.npz", "--device",
           std::string(to_string(device)), "-o", folder / "out.npz"});
  const NpzReader file(folder / "out.npz");
  CHECK(file.numbers("time").to_doubles().back() == Approx(1.5));
  for (int i = 0; const double rate : file.numbers("rate").to_doubles()) {
    CHECK(rate == Approx(std::sqrt(std::min({0.02 * i, 1.0, 0.02 * (200 - i)}))).margin(1e-9));
    ++i;
  }
}

}  // namespace
}  // namespace kinescope::test
