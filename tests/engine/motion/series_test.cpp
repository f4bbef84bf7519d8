#include "engine/motion/series.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cmath>

namespace kinescope::test {
namespace {

TEST_CASE("A series finds a spike in any run of rows, and passes over NaN") {
  std::vector<double> rows(2 * 1000, 1);
  rows[2 * 700 + 1] = 9;
  rows[2 * 130 + 1] = NAN;
  rows[2 * 131 + 1] = -4;
  const Series series(rows, 1000);
  CHECK(series.extremes(1, 0, 1000).low == -4);
  CHECK(series.extremes(1, 132, 701).low == 1);
  CHECK(series.extremes(1, 132, 701).high == 9);
  CHECK(series.extremes(1, 640, 704).high == 9);
  CHECK(series.extremes(1, 3, 700).high == 1);
  CHECK(series.extremes(0).high == 1);
}

}  // namespace
}  // namespace kinescope::test
