#include "engine/robot/dial.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "engine/robot/load_robot.hpp"

namespace kinescope::test {
namespace {

TEST_CASE("A quaternion's dials are roll, pitch and yaw") {
  const Robot robot = load_robot("rover", {.visuals = false});
  const auto dials =
      dials_of(robot.tree, robot.limits, std::vector{*robot.tree.find_joint("shoulder")});
  REQUIRE(dials.size() == 3);
  std::vector<double> q = robot.tree.neutral_configuration();

  dials[2].write(robot.tree, q, 1.0);
  CHECK(q[5] == Catch::Approx(std::sin(0.5)));
  CHECK(q[6] == Catch::Approx(std::cos(0.5)));

  dials[0].write(robot.tree, q, -0.4);
  CHECK(dials[0].read(robot.tree, q) == Catch::Approx(-0.4));
  CHECK(dials[2].read(robot.tree, q) == Catch::Approx(1.0));
}

}  // namespace
}  // namespace kinescope::test
