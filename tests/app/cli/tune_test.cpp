#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

DEVICE_TEST("tune stores a winner that bench uses, and exports T4 and CSV") {
  const ScratchFolder folder;
  const auto with = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"pose", "--robot", "pendulum", "--batch", "100", "--device",
                               std::string(to_string(device))});
    return words;
  };
  const auto result = run_json(with({"tune", "--budget", "1", "-o", folder / "trials.json"}))[0];
  CHECK(result["wrong"] == 0);
  CHECK(run_json(with({"bench", "--seconds", "0"}))[0]["tuning"] == result["tuning"]);

  const auto t4 = nlohmann::json::parse(read_file(folder / "trials.json"));
  CHECK(t4["schema_version"] == "1.0.0");
  REQUIRE(t4["results"].size() == result["tried"]);
  const auto& first = t4["results"][0];
  CHECK((first["invalidity"] == "correct" && first["correctness"] == 1));
  CHECK(first["measurements"][0]["value"].get<double>() * 1e3 ==
        Catch::Approx(result["default_us"].get<double>()));

  CHECK(run_json({"tune", "--list", "-o", folder / "winners.csv"})[0]["tuning"] ==
        result["tuning"]);
  const std::string csv = read_file(folder / "winners.csv");
  REQUIRE(split(csv, "\n").size() == 2);
  CHECK_THAT(csv, says(",pose,pendulum,f32 batch-first,100,"));
}

TEST_CASE("bench takes a tuning, and refuses what it cannot run") {
  const auto bench = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"bench", "pose", "--device", "cpu", "--seconds", "0"});
    return words;
  };
  CHECK(run_json(bench({"--tuning", "tile=64,threads=1", "--cold"}))[0]["tuning"] ==
        "threads=1,tile=64");
  CHECK_THAT(refusal(bench({"--tuning", "tile=7"})), says("16, 32"));
  CHECK_THAT(refusal(bench({"--tuning", "block_x=64"})), says("threads, tile"));
  CHECK_THAT(refusal(bench({"--batch", "100000000000"})), says("GB"));
  CHECK_THAT(refusal({"tune", "-o", "trials.txt"}), says(".csv"));
}

TEST_CASE("An impossible launch is explained", "[gpu]") {
  available(Device::cuda);
  CHECK_THAT(refusal({"bench", "inverse-dynamics", "--robot", "talos", "--tuning", "block_x=1024"}),
             says("registers"));
  CHECK_THAT(refusal({"bench", "swap-axes", "--tuning", "block_x=256,block_y=8"}),
             says("2048 threads"));
}

DEVICE_TEST("devices measures ceilings") {
  const auto ceilings =
      run_json({"devices", "--measure", "--device", std::string(to_string(device))})["ceilings"];
  for (const char* name : {"copy", "fill", "f32_flops", "f64_flops"}) CHECK(ceilings[name] > 0);
  CHECK((ceilings["pinned_upload"] > 0) == (device == Device::cuda));
}

}  // namespace
}  // namespace kinescope::test
