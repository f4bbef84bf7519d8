#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <random>

#include "engine/collision/world_of.hpp"
#include "engine/reach/reaching_of.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/collision/sample_world.hpp"
#include "kernels/dynamics/displacement.hpp"
#include "kernels/reach/random_poses.hpp"
#include "kernels/runtime/array.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/solids.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;

Numbers upright_at(double x, double y, double z) { return {x, y, z, 0, 0, 0, 1}; }

Numbers random_flights(size_t count, double spread) {
  std::mt19937 random(count);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Numbers q(7 * count);
  for (size_t i = 0; i < q.size(); ++i) q[i] = uniform(random) * (i % 7 < 3 ? spread : 1);
  return q;
}

Solid cloud_of(std::vector<glm::vec3> points, double radius) {
  return {.form = Form::cloud, .radius = radius, .mesh = std::make_shared<Mesh>(std::move(points))};
}

DEVICE_TEST("Each form's clearance from each other is its closed form, apart and overlapping") {
  // Each reaches 0.125 along x from its origin.
  const glm::dvec3 size(0.25, 0.5, 0.5);
  Solid doubled = box_mesh(size / 2.0);
  doubled.scale = 2;
  const std::vector<Solid> forms{
      sphere(0.125), {.form = Form::capsule, .radius = 0.125, .length = 0.5},
      box(size),     {.form = Form::cylinder, .radius = 0.125, .length = 0.5},
      doubled,       cloud_of({{0.0625, 0, 0}, {-0.0625, 0, 0}}, 0.0625)};
  std::vector<Solid> obstacles = forms;
  obstacles.push_back({Form::plane, {rotation_from_rpy({0, std::acos(0.0), 0}), {0.125, 0, 0}}});
  const Precision precision = GENERATE(Precision::f32, Precision::f64);
  const double tolerance = precision == Precision::f32 ? 1e-5 : 1e-8;
  for (const Solid& own : forms) {
    for (const Solid& obstacle : obstacles) {
      CAPTURE(to_string(own.form), to_string(obstacle.form), to_string(precision));
      const Subject subject{.tree = flier(), .world = flier_among({own}, {obstacle})};
      const Numbers q{0.28, 0, 0, 0, 0, 0, 1, 0.24, 0, 0, 0, 0, 0, 1};
      const KernelConfig config{.device = device, .precision = precision};
      const auto found = outputs_of("collision", subject, config, {q}, 2);
      CHECK(found[0] == Numbers{0, 1});
      CHECK(outputs_of("collision-verdict", subject, config, {q}, 2)[0] == Numbers{0, 1});
      CHECK(found[1][0] == Approx(0.03).margin(tolerance));
      CHECK(found[2][0] == Approx(1).margin(1e-3));
      CHECK(found[3] == Numbers{0, 1, 0, 1});
      CHECK(found[4][0] == Approx(0.155).margin(10 * tolerance));
      CHECK(found[4][3] == Approx(0.125).margin(10 * tolerance));
      // Against a scene's mesh, the depth is that of the spheres.
      CHECK(found[1][1] < -0.01 + tolerance);
      if (obstacle.form != Form::mesh) CHECK(found[1][1] == Approx(-0.01).margin(tolerance));
    }
  }
}

DEVICE_TEST("A box is as far from things whether it is a primitive or a mesh") {
  const glm::dvec3 size(0.125, 0.25, 0.5);
  const Placement place{rotation_from_rpy({0.3, 0.5, 0.7}), {0.05, 0, 0}};
  const Numbers q = random_flights(2000, 0.5);
  const auto run = [&](const char* name, const Solid& own, const Solid& obstacle,
                       Precision precision) {
    return outputs_of(name, {.tree = flier(), .world = flier_among({own}, {obstacle})},
                      {.device = device, .precision = precision}, {q}, 2000);
  };
  const Numbers truth = run("collision", box(size), box(2.0 * size, place), Precision::f64)[1];
  const auto overlaps = std::ranges::count_if(truth, [](double d) { return d < 0; });
  REQUIRE((overlaps > 300 && overlaps < 1700));
  const Solid own = GENERATE_REF(box(size), box_mesh(size));
  const Solid obstacle = GENERATE_REF(box(2.0 * size, place), box_mesh(2.0 * size, place));
  const Numbers clearances = run("collision", own, obstacle, Precision::f32)[1];
  const Numbers verdicts = run("collision-verdict", own, obstacle, Precision::f32)[0];
  for (size_t i = 0; i < truth.size(); ++i) {
    CAPTURE(i, truth[i], to_string(own.form), to_string(obstacle.form));
    if (truth[i] > 0) REQUIRE(clearances[i] == Approx(truth[i]).margin(2e-5));
    if (truth[i] <= 0) REQUIRE(clearances[i] <= 1e-6);
    if (truth[i] <= 0 || truth[i] > 1e-4) REQUIRE(verdicts[i] == (truth[i] <= 0 ? 1 : 0));
  }
}

DEVICE_TEST("What is wholly inside a closed mesh collides, and an open mesh is only a surface") {
  const auto collides = [&](const Solid& own, const Solid& obstacle) {
    const Subject subject{.tree = flier(), .world = flier_among({own}, {obstacle})};
    const double verdict =
        outputs_of("collision-verdict", subject, {device}, {upright_at(0, 0, 0)}, 1)[0][0];
    CHECK(outputs_of("collision", subject, {device}, {upright_at(0, 0, 0)}, 1)[0][0] == verdict);
    return verdict == 1;
  };
  const glm::dvec3 small(0.1);
  // From the centre, a ray along an axis goes exactly through a face's diagonal.
  for (const Solid& inner :
       {sphere(0.05), box(small), box_mesh(small), cloud_of({{0, 0, 0}}, 0.01)}) {
    CAPTURE(to_string(inner.form));
    CHECK(collides(inner, box_mesh(glm::dvec3(1))));
    CHECK(collides(box_mesh(glm::dvec3(1)), inner));
    CHECK_FALSE(collides(inner, box_mesh(glm::dvec3(1), {}, true)));
  }
}

DEVICE_TEST("A configuration that is no number is never free") {
  const Subject subject{.tree = flier(), .world = flier_among({sphere(0.1)}, {sphere(0.1)})};
  const Numbers q =
      GENERATE(upright_at(NAN, 0, 0), upright_at(HUGE_VAL, 0, 0), Numbers{1, 0, 0, 0, 0, 0, 0});
  const KernelConfig config{.device = device, .precision = Precision::f32};
  CHECK(outputs_of("collision-verdict", subject, config, {q}, 1)[0][0] == 1);
  CHECK(outputs_of("motion-collision", subject, config, {upright_at(1, 0, 0), q}, 1)[0][0] == 1);
  const auto found = outputs_of("collision", subject, config, {q}, 1);
  CHECK(found[0][0] == 1);
  CHECK(std::isnan(found[1][0]));
}

DEVICE_TEST("A motion cannot step over a thin obstacle, and passes close by one") {
  const Solid foil = GENERATE(box({0, 1, 1}), box_mesh({0, 1, 1}));
  const Subject subject{.tree = flier(), .world = flier_among({box(glm::dvec3(0.002))}, {foil})};
  const auto motion = [&](double y) {
    return outputs_of("motion-collision", subject, {.device = device, .precision = Precision::f32},
                      {upright_at(-3, y, 0), upright_at(7, y, 0)}, 1);
  };
  const auto through = motion(0.5005);
  CHECK(through[0][0] == 1);
  CHECK(through[1][0] == Approx(0.2999).margin(2e-5));
  CHECK(through[2] == Numbers{0, 1});
  CHECK(motion(0.5013)[0][0] == 0);
}

Scene clutter() {
  Scene scene;
  Tree none{.links = {Link{}}};
  const auto sample = world_or_sample({none});
  for (const Part& part : std::span(sample->parts).subspan(1))
    scene.objects.push_back({part.name, {}, part.solids});
  return scene;
}

DEVICE_TEST("A motion is free as far as its verdict says, and no further") {
  const Robot robot = load_robot(GENERATE("panda", "go2"), {.visuals = false});
  const Subject subject{.tree = robot.tree, .world = world_of(robot, clutter())};
  constexpr size_t count = 24;
  constexpr size_t samples = 200;
  const size_t width = robot.tree.position_count;
  const auto draw = [&](unsigned seed) {
    Numbers q = random_configurations(robot.tree, reaching_of(robot.limits, {}).stops, count, seed);
    for (size_t i = 0; robot.tree.floats() && i < count; ++i) q[i * width] = seed * 0.01 * i;
    return q;
  };
  const Numbers start = draw(1);
  const Numbers goal = draw(2);
  const auto found = outputs_of("motion-collision", subject, {device}, {start, goal}, count);
  Numbers along;
  for (size_t i = 0; i < count * samples; ++i) {
    const size_t row = i / samples;
    for (size_t k = row * width; k < (row + 1) * width; ++k)
      along.push_back(std::lerp(start[k], goal[k], found[1][row] * (i % samples) / (samples - 1)));
  }
  const Numbers clearances =
      outputs_of("collision", subject, {device}, {along}, count * samples)[1];
  int cut_short = 0;
  for (size_t row = 0; row < count; ++row) {
    const std::span own = std::span(clearances).subspan(row * samples, samples);
    CAPTURE(robot.name, row, found[1][row]);
    if (found[1][row] > 0) CHECK(std::ranges::min(own) > 4.9e-5);
    if (found[0][row] == 1) CHECK(own.back() < 1.01e-4);
    cut_short += found[1][row] > 0 && found[1][row] < 1 ? 1 : 0;
  }
  CHECK(cut_short > 1);
}

DEVICE_TEST("The gradients of clearance, cost and the joints' field match finite differences") {
  const Robot robot = load_robot(GENERATE("panda", "go2"), {.visuals = false});
  const auto [name, value, gradient] =
      GENERATE(std::tuple("collision", 1, 5), std::tuple("collision-cost", 0, 1),
               std::tuple("joint-field", 0, 1));
  const Subject subject{.tree = robot.tree,
                        .frame = robot.tool,
                        .world = world_of(robot, clutter()),
                        .field = Field{.points = std::make_shared<std::vector<glm::dvec3>>(
                                           1, glm::dvec3(0, 0.3, 0.3))}};
  constexpr size_t count = 40;
  constexpr double step = 1e-6;
  const size_t width = robot.tree.position_count;
  const size_t freedoms = robot.tree.velocity_count;
  const Numbers q =
      random_configurations(robot.tree, reaching_of(robot.limits, {}).stops, count, 5);
  const dynamics::Model model = dynamics::constant_model(robot.tree);
  Numbers nudged;
  for (size_t i = 0; i < 2 * freedoms * count; ++i) {
    const auto row = q.begin() + i / (2 * freedoms) * width;
    trace::Vector change(freedoms);
    change[i / 2 % freedoms] = i % 2 == 0 ? step : -step;
    std::ranges::copy(constants_of(displaced(model, {row, row + width}, change)),
                      std::back_inserter(nudged));
  }
  const auto found = outputs_of(name, subject, {device}, {q}, count);
  const Numbers around = outputs_of(name, subject, {device}, {nudged}, 2 * freedoms * count)[value];
  int sloped = 0;
  for (size_t row = 0; row < count; ++row) {
    const std::span own = std::span(found[gradient]).subspan(row * freedoms, freedoms);
    const double size = std::max(std::ranges::max(own), -std::ranges::min(own));
    sloped += size > 1e-4 ? 1 : 0;
    for (size_t k = 0; k < freedoms; ++k) {
      const size_t i = 2 * (row * freedoms + k);
      CAPTURE(robot.name, name, row, k, found[value][row]);

      CHECK(own[k] == Approx((around[i] - around[i + 1]) / (2 * step)).margin(1e-3 * size + 1e-6));
    }
  }
  CHECK(sloped > 10);
}

DEVICE_TEST("The cost is half the square of each gap's shortfall") {
  const Subject subject{.tree = flier(),
                        .number = 0.2,
                        .world = flier_among({sphere(0.1), sphere(0.05, {0, 0, 0.1})},
                                             {{Form::plane}, sphere(1, {5, 0, 0})})};
  const auto found = outputs_of("collision-cost", subject, {device}, {upright_at(0, 0, 0.08)}, 1);
  CHECK(found[0][0] == Approx((0.22 * 0.22 + 0.07 * 0.07) / 2));
  CHECK(found[1][2] == Approx(-0.22 - 0.07));
}

DEVICE_TEST("The cost's Hessian adds the square of each near gap's gradient") {
  const std::array<glm::dvec3, 2> centres{{{0.1, 0, -0.05}, {-0.05, 0.15, 0.1}}};
  const glm::dvec3 boulder(0.5, 0, 0.2);
  const Subject subject{.tree = flier(),
                        .number = 0.2,
                        .world = flier_among({sphere(0.05, centres[0]), sphere(0.05, centres[1])},
                                             {{Form::plane}, sphere(0.3, boulder)})};
  constexpr size_t count = 37;
  const Numbers q = random_flights(count, 0.4);
  const auto found = outputs_of("collision-cost-hessian", subject, {device}, {q}, count);
  CHECK(relative_error(found[1], outputs_of("collision-cost", subject, {device}, {q}, count)[1]) <
        1e-12);

  Numbers wanted(36 * count);
  std::array<int, 5> rows_with{};  // By how many gaps are near.
  for (size_t row = 0; row < count; ++row) {
    const double* own = &q[7 * row];
    const glm::dquat turn = glm::normalize(glm::dquat(own[6], own[3], own[4], own[5]));
    int near = 0;
    for (const glm::dvec3& centre : centres) {
      const glm::dvec3 at = glm::dvec3(own[0], own[1], own[2]) + turn * centre;
      for (const auto& [gap, normal] :
           {std::pair(at.z - 0.05, glm::dvec3(0, 0, 1)),
            std::pair(glm::distance(at, boulder) - 0.35, glm::normalize(at - boulder))}) {
        if (gap >= 0.2) continue;
        ++near;
        const glm::dvec3 push = glm::conjugate(turn) * normal;
        const glm::dvec3 twist = glm::cross(centre, push);
        const std::array slope{push.x, push.y, push.z, twist.x, twist.y, twist.z};
        for (size_t k = 0; k < 36; ++k) wanted[36 * row + k] += slope[k / 6] * slope[k % 6];
      }
    }
    ++rows_with[near];
  }
  CHECK((rows_with[0] > 0 && rows_with[2] > 0 && rows_with[4] > 0));
  CHECK(relative_error(found[2], wanted) < 1e-12);
}

TEST_CASE("Each instruction set finds the same clearances") {
  const Robot robot = load_robot("panda", {.visuals = false});
  const Subject subject{.tree = robot.tree, .world = world_of(robot, clutter())};
  const Numbers q = random_configurations(robot.tree, reaching_of(robot.limits, {}).stops, 101, 7);
  const Numbers best = outputs_of("collision", subject, {}, {q}, 101)[1];
  for (const InstructionSet instructions : {InstructionSet::interpreted, InstructionSet::avx2}) {
    if (instructions > cpu_info().instructions) continue;
    const Numbers own =
        outputs_of("collision", subject,
                   {.precision = Precision::f32, .instructions = instructions}, {q}, 101)[1];
    for (size_t i = 0; i < own.size(); ++i) CHECK(own[i] == Approx(best[i]).margin(2e-5));
  }
}

TEST_CASE("Fitted spheres hold all of each solid, and more of them hold less besides") {
  const Robot robot = load_robot("ur5", {.visuals = false});
  std::vector<double> excesses;
  for (const int count : {12, 200}) {
    const std::vector<Part>& parts = robot.shapes->parts(robot, count);
    size_t total = 0;
    excesses.push_back(0);
    std::mt19937 random(count);
    std::uniform_real_distribution<double> uniform;
    for (const Part& part : parts) {
      total += part.balls.size();
      excesses.back() = std::max(excesses.back(), part.excess);
      const Solid& solid = part.solids[0];
      const auto is_held = [&](const glm::dvec3& point) {
        return std::ranges::any_of(part.balls, [&](const Ball& ball) {
          return glm::distance(ball.centre, solid.placement * point) <= ball.radius;
        });
      };
      if (!solid.mesh) continue;
      const std::vector<glm::vec3>& corners = solid.mesh->corners();
      for (size_t i = 0; i < corners.size(); i += 3) {
        const glm::dvec3 on_edge = glm::mix(corners[i], corners[i + 1], uniform(random));
        REQUIRE(is_held(corners[i]));
        REQUIRE(is_held(glm::mix(on_edge, glm::dvec3(corners[i + 2]), uniform(random))));
      }
    }
    CHECK(std::cmp_less_equal(total, count));
  }
  CAPTURE(excesses);
  CHECK(excesses[1] < 0.03);
  CHECK(excesses[1] < excesses[0] / 2);

  const auto slab = flier_among({box({1, 0.4, 0.3})}, {});
  for (int i = 0; i < 11 * 11 * 11; ++i) {
    const glm::dvec3 point = (glm::dvec3(i % 11, i / 11 % 11, i / 121) / 10.0 - 0.5) *
                             glm::dvec3(1, 0.4, 0.3);  // NOLINT(bugprone-integer-division)
    REQUIRE(std::ranges::any_of(slab->parts[0].balls, [&](const Ball& ball) {
      return glm::distance(ball.centre, point) <= ball.radius;
    }));
  }
}

}  // namespace
}  // namespace kinescope::test
