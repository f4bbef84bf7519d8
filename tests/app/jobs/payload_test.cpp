#include <catch2/catch_approx.hpp>

#include "engine/robot/gallery.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

// The figures are from Pinocchio 3.9's rnea, at 2,001 times along the same quintic.
DEVICE_TEST("Job: load an arm, add 3 kg, and find which joint saturates first and why") {
  User user("pendulum", device, User::small_window);
  const LoadsPanel& loads = user.screen.interface().loads();
  user.click("File");
  user.click("Open…");
  user.enter(std::ranges::find(gallery(), "ur5", &GalleryEntry::name)->urdf);
  REQUIRE(user.bench.robot().name == "ur5");
  CHECK(user.bench.device() == device);
  user.picture("payload-1-opened");

  for (const auto& [joint, degrees] : {std::pair("shoulder_pan", "90"),
                                       {"shoulder_lift", "-70"},
                                       {"elbow", "60"},
                                       {"wrist_1", "-80"},
                                       {"wrist_2", "-90"}})
    user.set(formatted("Goal {}_joint", joint), degrees);
  user.set("Duration", "3");
  user.press(ImGuiKey_F);
  user.picture("payload-2-move");

  user.click("Setup");
  user.set("Payload", "3");
  user.set("Centre z", "0.15");
  CHECK(user.sees("Payload mark"));
  user.click("Which joint saturates first?");
  user.picture("payload-3-loaded");
  CHECK(user.sees("No saturation"));
  CHECK_THAT(
      verdict_of(loads.joints()),
      says("shoulder_lift_joint comes nearest, with 57% of its limit at 0.48 s, chiefly from "
           "the robot's own weight. With more payload, shoulder_lift_joint saturates first, "
           "at 10.9 kg."));
  const JointLoads lift = loads.joints().front();
  CHECK(lift.share() == Approx(0.572173).epsilon(1e-5));
  CHECK(lift.most_payload == Approx(10.85006).epsilon(1e-5));
  CHECK(lift.peak[Cause::gravity] == Approx(-59.147).margin(0.01));
  CHECK(lift.peak[Cause::payload] == Approx(-24.471).margin(0.01));

  // Hurried, it is another joint that gives out first, and for another reason.
  user.click("Trajectory");
  user.set("Duration", "0.6");
  user.click("Loads of shoulder_pan_joint");
  user.picture("payload-4-hurried");
  CHECK(user.sees("Saturation"));
  CHECK_THAT(verdict_of(loads.joints()),
             says("shoulder_pan_joint saturates first, at 0.07 s, chiefly from accelerating"));
  const Load pan = loads.joints()[0].saturation.value();
  CHECK(pan.time == Approx(0.0732).margin(3e-4));
  CHECK(pan[Cause::gravity] == Approx(0).margin(1e-9));
  CHECK(pan[Cause::payload] == Approx(51.54).margin(0.15));
  CHECK(pan[Cause::inertia] == Approx(98.23).margin(0.3));
  CHECK(pan[Cause::velocity] == Approx(0.154).margin(0.005));
  CHECK(loads.joints()[1].saturation.value().time == Approx(0.0804).margin(3e-4));
  CHECK_FALSE(loads.joints()[2].saturation);
  CHECK(user.bench.playback.progress() * 0.6 == Approx(pan.time));
  for (const char* part :
       {"Gravity", "Payload", "Inertia", "Velocity", "Friction", "Total", "Limit"})
    CHECK(user.sees(formatted("{} part", part)));
}

}  // namespace
}  // namespace kinescope::test
