#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include <random>

#include "engine/io/npz.hpp"
#include "kernels/runtime/formatted.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Numbers = std::vector<double>;

/// A move of the Panda's that just reaches its limits, as encoders would log it.
struct Encoders : ScratchFolder {
  explicit Encoders(const std::string& rate) {
    succeed({"trajectory", "panda", "--to", "2,0.5,-1,-1,1,2.5,-1", "--rate", rate, "-o",
             *this / "true.npz"});
  }

  Array truth(const char* name) const { return NpzReader(*this / "true.npz").numbers(name); }

  /// Converts the positions alone, played that many times as fast.
  nlohmann::json convert(const std::function<double(double)>& measure, double haste = 1) const {
    NamedArrays arrays;
    for (double& time : (arrays["time"] = truth("time")).values<double>()) time /= haste;
    for (double& q : (arrays["q"] = truth("q")).values<double>()) q = measure(q);
    write_npz(*this / "log.npz", arrays);
    return run_json({"convert", "panda", *this / "log.npz", "-o", *this / "out.npz"});
  }

  /// Over the middle half, as a share of the largest.
  double error_of(const char* name) const {
    const Numbers found = NpzReader(*this / "out.npz").numbers(name).to_doubles();
    const Numbers wanted = truth(name).to_doubles();
    const auto middle = [](const Numbers& all) {
      return std::span(all).subspan(all.size() / 4, all.size() / 2);
    };
    return relative_error(middle(found), middle(wanted));
  }
};

TEST_CASE("A noisy log gets sound rates, and only the violations that are real") {
  const Encoders encoders(GENERATE("100", "1000"));
  const bool is_rounded = GENERATE(false, true);
  std::mt19937 random(encoders.truth("time").size());
  std::normal_distribution<double> normal(0, 2e-4);
  const auto measure = [&](double q) {
    return is_rounded ? std::round(q * 2000) / 2000 : q + normal(random);
  };
  const auto report = encoders.convert(measure);
  CHECK(report["violations"] == nlohmann::json::array());
  CHECK_THAT(report["notes"].dump(), says("smoothed"));
  CHECK(encoders.error_of("v") < 0.05);
  CHECK(encoders.error_of("a") < 0.1);
  CHECK(encoders.error_of("tau") < 0.05);
  // That is 9% past the first joint's top speed.
  CHECK_THAT(encoders.convert(measure, 1.75)["violations"].dump(), says("panda_joint1: velocity"));
}

TEST_CASE("A clean log is not smoothed, and a jump in one is no noise") {
  const Encoders encoders("1000");
  CHECK_THAT(encoders.convert(std::identity())["notes"].dump(), !says("smoothed"));
  CHECK(encoders.error_of("a") < 1e-5);

  std::string steps = "time,panda_joint1\n";
  for (int row = 0; row < 200; ++row)
    steps += formatted("{},{}\n", row / 100.0, row < 100 ? 0 : 0.05);
  CHECK_THAT(
      succeed({"convert", "panda", encoders.write("steps.csv", steps), "-o", encoders / "out.npz"})
          .err,
      says("panda_joint1: velocity"));
}

}  // namespace
}  // namespace kinescope::test
