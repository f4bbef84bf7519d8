#include "engine/io/npz.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

Array array_of(std::vector<size_t> shape, const std::vector<double>& values,
               Precision precision = Precision::f64) {
  return Array(std::move(shape), values).converted_to(precision);
}

DEVICE_TEST("eval runs a sensor's stage on a picture or a batch, with the file's parameters") {
  const ScratchFolder folder;
  const auto words = [&](const char* kernel, Array x,
                         const std::map<std::string, double>& parameters = {}) {
    NamedArrays arrays;
    arrays["x"] = std::move(x);
    for (const auto& [name, value] : parameters) arrays[name] = array_of({}, {value});
    write_npz(folder / "in.npz", arrays);
    return std::vector<std::string>{"eval",
                                    "pendulum",
                                    kernel,
                                    "--in",
                                    folder / "in.npz",
                                    "-o",
                                    folder / "out.npz",
                                    "--device",
                                    std::string(to_string(device))};
  };
  const auto out = [&] { return NpzReader(folder / "out.npz").numbers_or_bytes("out"); };

  succeed(words("antialias", array_of({2, 1, 3, 1}, {1, 2, 6, 10, 20, 60}, Precision::u8),
                {{"factor", 3}}));
  CHECK(out().shape() == std::vector<size_t>{2, 1, 1, 1});
  CHECK(out().precision() == Precision::u8);
  CHECK(out().to_doubles() == std::vector{3.0, 30.0});

  succeed(words("network-input-chw", array_of({1, 2, 3}, {1, 2, 3, 4, 5, 6}, Precision::u8),
                {{"scale", 1}}));
  CHECK(out().shape() == std::vector<size_t>{4, 1, 2});
  CHECK(out().to_doubles() == std::vector<double>{1, 4, 2, 5, 3, 6, 255, 255});

  succeed(words("point-cloud", array_of({1, 1, 2}, {2, 0.5}),
                {{"v_min", std::asin(0.6)}, {"v_max", std::asin(0.6)}}));
  CHECK(relative_error(out().to_doubles(), std::vector{1.6, 0.0, 1.2, 0.5}) < 1e-6);

  CHECK_THAT(refusal(words("grayscale", array_of({1, 1, 3}, {0, 0, 0}))), says("uint8"));
  CHECK_THAT(refusal(words("lidar-clip", array_of({1, 1, 3}, {0, 0, 0}))),
             says("(1, 1, 3)") && says("channels: 2."));
  CHECK_THAT(refusal(words("beam-mean", array_of({1, 1, 2}, {0, 0}), {{"radius", 2}})),
             says("beam-mean") && says("beams of 3"));
  CHECK_THAT(refusal(words("lidar", array_of({1}, {0}))), says("kinescope sense"));
}

}  // namespace
}  // namespace kinescope::test
