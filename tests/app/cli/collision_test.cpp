#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/robot/gallery.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Words = std::vector<std::string>;

std::string box_object(const char* id, const char* size, const char* position) {
  return formatted(
      "  - {{id: {}, pose: {{position: [{}]}}, primitives: [{{type: box, dimensions: [{}]}}]}}\n",
      id, position, size);
}

/// A floor whose top is at zero, a cube on it at x = 0.5, and a foil 0.3 m high at x = 1.
struct Gantry {
  ScratchFolder folder;
  std::string scene =
      folder.write("scene.yaml", "world:\n  collision_objects:\n" +
                                     box_object("floor", "9, 9, 1", "0, 0, -0.5") +
                                     box_object("cube", "0.06, 0.06, 0.06", "0.5, 0, 0.03") +
                                     box_object("foil", "0.0001, 1, 0.3", "1, 0, 0.15"));

  Words move(const Words& poses, const char* samples = "1000") const {
    Words words{"trajectory", fixture("gantry.urdf"),
                "--scene",    scene,
                "--frame",    "hand",
                "--samples",  samples,
                "-o",         folder / "move.csv"};
    words.insert(words.end(), poses.begin(), poses.end());
    return words;
  }
};

TEST_CASE_METHOD(Gantry,
                 "A move through a thin obstacle is not exported, however few its samples") {
  CHECK_THAT(refusal(move({"--from", "0.7,0.399,0", "--to", "1.9,0.399,0"}, "2")),
             says("collides with foil") && says("the goal"));
  CHECK_FALSE(std::filesystem::exists(folder / "move.csv"));
  succeed(move({"--from", "0.7,0.401,0", "--to", "1.9,0.401,0"}));
  CHECK_THAT(succeed(move({"--from", "0.7,0.3,0", "--to", "1.9,0.3,0", "--ignore-limits"})).err,
             says("collides with foil"));
}

TEST_CASE_METHOD(
    Gantry, "A spline is checked where it swings, and not on the lines between its waypoints") {
  const Words poses{"--from", "0.7,0.9,0",   "--via", "0.8,0.402,0",
                    "--via",  "1.2,0.402,0", "--to",  "1.3,0.9,0"};
  CHECK_THAT(refusal(move(poses)), says("collides with foil"));
  succeed(move({"--from", "0.7,0.9,0", "--via", "0.8,0.402,0", "--pause", "0", "--via",
                "1.2,0.402,0", "--pause", "0", "--to", "1.3,0.9,0"}));
}

TEST_CASE_METHOD(Gantry, "A move may leave a start that collides, if that only gets better") {
  CHECK_THAT(succeed(move({"--from", "0,0.09,0", "--to", "0,0.3,0"})).err,
             says("starts out touching floor"));
  succeed(move({"--from", "0,0.09,0", "--to", "0,0.095,0"}));
  CHECK_THAT(refusal(move({"--from", "0,0.09,0", "--to", "0,0.085,0"})),
             says("collides with floor"));
  CHECK_THAT(refusal(move({"--from", "0,0.09,0", "--to", "0.2,0.09,0"})),
             says("collides with floor"));
  CHECK_THAT(refusal(move({"--from", "0,0.09,0", "--via", "0.1,0.3,0", "--to", "0.2,0.09,0"})),
             says("collides with floor"));
}

TEST_CASE_METHOD(Gantry, "A grasped object is carried, checked, and left where it is released") {
  const auto carry = [&](const std::string& height, const std::string& down,
                         const std::string& last) {
    return move({"--from",    "0.5,0.3,0.05",
                 "--via",     "0.5,0.12,0.05",
                 "--pause",   "0",
                 "--via",     "0.5,0.12,0.029",
                 "--grasp",   "cube",
                 "--via",     "0.5," + height + ",0.029",
                 "--pause",   "0",
                 "--via",     "1.5," + height + ",0.029",
                 "--pause",   "0",
                 "--via",     "1.5," + down + ",0.029",
                 "--release", "cube",
                 "--via",     "1.5," + down + ",0.05",
                 "--pause",   "0",
                 "--via",     "1.5,0.3,0.05",
                 "--pause",   "0",
                 "--to",      last});
  };
  succeed(carry("0.43", "0.12", "1.5,0.3,0"));
  // The fingers would clear the foil, but the cube hangs lower.
  CHECK_THAT(refusal(carry("0.41", "0.12", "1.5,0.3,0")), says("cube collides with foil"));
  CHECK_THAT(refusal(carry("0.43", "0.11", "1.5,0.3,0")), says("cube collides with floor"));
  CHECK_THAT(refusal(carry("0.43", "0.12", "1.5,0.12,0")), says("collides with cube"));
}

TEST_CASE_METHOD(Gantry, "Samples so few that the lines between them collide are not exported") {
  CHECK_THAT(refusal(move({"--from", "0.8,0.2,0", "--via", "1,0.8,0", "--to", "1.2,0.2,0"}, "2")),
             says("so far apart") && says("foil"));
  succeed(move({"--from", "0.8,0.2,0", "--via", "1,0.8,0", "--to", "1.2,0.2,0"}, "3"));
}

TEST_CASE_METHOD(Gantry, "A pair that touches at one sample is still checked between the others") {
  // The fingers start on the foil's edge. The second of three samples falls in the long pause.
  const auto over_the_foil = [&](const char* to) {
    return move(
        {"--from", "1,0.4,0", "--via", "1,0.6,0", "--pause", "0", "--via", "0.8,0.6,0", "--pause",
         "0", "--via", "0.8,0.35,0", "--pause", "100", "--via", "1,0.8,0", "--to", to},
        "3");
  };
  CHECK_THAT(refusal(over_the_foil("1.2,0.35,0")), says("so far apart") && says("foil"));
  succeed(over_the_foil("1.2,0.6,0"));
}

/// A wrist on a vertical slider, with a blade 1 mm thick that is 0.2 m above it.
struct Wrist {
  ScratchFolder folder;

  Words move(const std::string& objects, const Words& poses) const {
    Words words{
        "trajectory", fixture("wrist.urdf"),
        "--scene",    folder.write("scene.yaml", "world:\n  collision_objects:\n" + objects),
        "--frame",    "hand",
        "-o",         folder / "move.csv"};
    words.insert(words.end(), poses.begin(), poses.end());
    return words;
  }
};

TEST_CASE_METHOD(Wrist, "An object that is set down may not pivot into the floor") {
  // The plank's edge is on the wrist's axis, so the place that first touches hardly moves.
  const auto set_down = [&](const char* last) {
    return move(box_object("floor", "9, 9, 1", "0, 0, -0.5") +
                    box_object("plank", "0.3, 0.1, 0.02", "0.15, 0, 0.11"),
                {"--from", "0.2,0", "--via", "0.1,0", "--grasp", "plank", "--via", "0.0005,-0.5",
                 "--pause", "0", "--via", last, "--release", "plank", "--to", "0.2,0"});
  };
  succeed(set_down("-0.0015,-0.5"));
  CHECK_THAT(refusal(set_down("-0.0015,0.5")), says("plank collides with floor"));
}

TEST_CASE_METHOD(Wrist, "A line between samples that is too long to check is not taken as free") {
  // The move spins well above the wall. The line spins 1 mm from it.
  CHECK_THAT(refusal(move(box_object("wall", "1, 1, 1", "0, 0.811, 0"),
                          {"--from", "0,0", "--via", "1,0", "--pause", "0", "--via", "1,2000",
                           "--pause", "0", "--to", "0,2000", "--samples", "2"})),
             says("so far apart") && says("gives up"));
}

TEST_CASE_METHOD(Wrist, "What starts out touching a thin sheet may not pass through it") {
  const std::string sheet = box_object("sheet", "1, 1, 0.001", "0, 0.3, 0.199");
  succeed(move(sheet, {"--from", "0,0", "--to", "1,0"}));
  CHECK_THAT(refusal(move(sheet, {"--from", "0,0", "--to=-1,0"})), says("collides with sheet"));
}

TEST_CASE_METHOD(
    Gantry, "What rests on a floor may slide along it, and a base's grasp spares no other link") {
  CHECK_THAT(succeed(move({"--from", "0,0.1,0", "--to", "0.2,0.1,0"})).err, says("touching floor"));
  CHECK_THAT(refusal(move({"--from", "0.2,0.12,0", "--via", "0.8,0.12,0", "--grasp", "cube:base",
                           "--to", "0.8,0.5,0"})),
             says("collides with cube"));
  CHECK_THAT(succeed(move({"--from", "0.5,0.6,0", "--via", "0.5,0.7,0", "--grasp", "cube", "--to",
                           "0.5,0.8,0"}))
                 .err,
             says("0.64 m from hand"));
}

TEST_CASE("A floor is under a floating robot, and a room's walls keep an arm in") {
  const ScratchFolder folder;
  const std::string floor =
      folder.write("floor.yaml",
                   "world:\n  collision_objects:\n  - {id: floor, planes: [{coef: [0, 0, 1, 0]}], "
                   "plane_poses: [{position: [0, 0, 0]}]}\n");
  const auto fly = [&](const char* to) {
    return Words{"trajectory", "go2", "--scene",          floor, "--from=0,0,1,0,0,0,1", "--to",
                 to,           "-o",  folder / "move.csv"};
  };
  succeed(fly("0,0,2,0,0,0,1"));
  CHECK_THAT(refusal(fly("0,0,-2,0,0,0,1")), says("collides with floor"));

  const bool faces_inward = GENERATE(true, false);
  std::string room;
  for (int i = 0; i < 8; ++i)
    room += formatted("v {} {} {}\n", i % 2 * 4 - 2, i / 2 % 2 * 4 - 2, i < 4 ? -0.5 : 0.8);
  for (std::string face : {"1 3 4 2", "1 2 6 5", "1 5 7 3", "2 4 8 6", "3 7 8 4", "5 6 8 7"}) {
    if (faces_inward) std::ranges::reverse(face);
    room += "f " + face + '\n';
  }
  CHECK_THAT(refusal({"trajectory", "panda", "--scene", folder.write("room.obj", room), "--to",
                      "panda_joint4=-1.5", "-o", folder / "move.csv"}),
             says("collides with room") && (faces_inward ? says("at 0.3") : says("at 0.000 s")));
}

TEST_CASE("Neighbours that touch may move, although an SRDF leaves them out") {
  const ScratchFolder folder;
  succeed({"trajectory", "solo8", "--to", "FL_HFE=0.85", "-o", folder / "move.csv"});
  succeed(
      {"trajectory", "tiago", "--to", "hand_index_flex_1_joint=0.05", "-o", folder / "move.csv"});
}

TEST_CASE("A robot that would strike itself is not exported, with no scene") {
  const ScratchFolder folder;
  CHECK_THAT(
      refusal({"trajectory", "panda", "--to", "0,0.6,0,-3,0,0.6", "-o", folder / "move.csv"}),
      says("panda_link1") && says("collides"));
}

TEST_CASE_METHOD(Gantry, "A link whose shape cannot be read does not pass through obstacles") {
  std::string text = read_file(fixture("gantry.urdf"));
  const std::string shape = R"(<box size="0.04 0.14 0.02"/>)";
  const std::string robot = folder.write(
      "lost.urdf", text.replace(text.find(shape), shape.size(), R"(<mesh filename="lost.stl"/>)"));
  const Words words{"trajectory", robot,   "--from", "0,0.5",
                    "--to",       "0,0.6", "-o",     folder / "move.csv"};
  CHECK_THAT(succeed(words).err, says("'hand' lacks a shape") && says("lost.stl"));
  Words in_scene = words;
  in_scene.insert(in_scene.end(), {"--scene", scene});
  CHECK_THAT(refusal(in_scene), says("'hand' lacks a shape"));
}

TEST_CASE("With no list of pairs, those that are meant to touch are skipped") {
  const Robot robot = load_robot(fixture("gantry.urdf"));
  const std::map<NamePair, std::string> skipped{{{"base", "hand"}, "neighbours"},
                                                {{"hand", "left"}, "neighbours"},
                                                {{"hand", "right"}, "neighbours"},
                                                {{"left", "right"}, "they touch at home"}};
  CHECK(robot.shapes->usual_pairs(robot).skipped == skipped);
  CHECK(robot.home == std::vector<double>(3));
}

TEST_CASE("Talos with no SRDF opens with its hands out of its thighs") {
  const ScratchFolder folder;
  const Robot robot =
      load_robot("talos", {.visuals = false, .srdf = folder.write("none.srdf", "<robot/>")});
  Checker checker;
  checker.follow(robot.tree, world_of(robot, {}));
  CHECK_FALSE(checker.contacts(robot.tree.neutral_configuration()).empty());
  CHECK(checker.contacts(robot.home).empty());
  for (size_t i = 7; i < robot.home.size(); ++i) CHECK(std::abs(robot.home[i]) < 0.3);
}

DEVICE_TEST("eval agrees with coal on robots in clutter") {
  const std::string robot = GENERATE("panda", "ur5", "talos");
  const std::string kernel = GENERATE("collision", "collision-verdict");
  const ScratchFolder folder;
  const std::string given = fixture("coal/" + robot + ".npz");
  succeed({"eval", robot, kernel, "--scene", fixture("coal/" + robot + ".yaml"), "--in", given,
           "-o", folder / "out.npz", "--precision", "f32", "--device",
           std::string(to_string(device))});
  const NpzReader coal(given);
  const NpzReader own(folder / "out.npz");
  const auto collides = own.numbers("collides").to_doubles();
  const auto touches = coal.numbers("touches").to_doubles();
  const auto is_clear = coal.numbers("is_clear").to_doubles();
  // coal sees only a mesh's surface, and so calls clear what is wholly inside one.
  int inside = 0;
  for (size_t i = 0; i < collides.size(); ++i) {
    CHECK(collides[i] >= touches[i]);
    inside += collides[i] == 1 && is_clear[i] == 1 ? 1 : 0;
  }
  CHECK(inside < 0.01 * std::ranges::count(is_clear, 1));
  if (kernel != "collision") return;
  const auto clearances = own.numbers("clearance").to_doubles();
  for (size_t i = 0; const double truth : coal.numbers("truth").to_doubles()) {
    if (collides[i] == 0) CHECK(clearances[i] == Approx(truth).margin(2e-5));
    ++i;
  }
  CHECK(own.texts("part_names").back() == "thing15");
}

TEST_CASE("eval takes a field's goal and points from its file") {
  const ScratchFolder folder;
  NamedArrays arrays;
  arrays["position"] = Array({1, 3}, std::array{1.0, 0.0, 0.0});
  arrays["goal"] = Array({3}, std::array{1.0, 2.0, 0.0});
  arrays["obstacles"] = Array({2, 3}, std::array{0.9, 0.0, 0.0, 5.0, 5.0, 5.0});
  write_npz(folder / "in.npz", arrays);
  succeed({"eval", "pendulum", "potential-field", "--repulsion", "2", "--influence", "0.5", "--in",
           folder / "in.npz", "-o", folder / "out.npz"});
  const NpzReader out(folder / "out.npz");
  CHECK(out.numbers("potential").to_doubles()[0] == Approx(2 + 64));
  CHECK(out.numbers("gradient").to_doubles()[0] == Approx(-1600));
}

}  // namespace
}  // namespace kinescope::test
