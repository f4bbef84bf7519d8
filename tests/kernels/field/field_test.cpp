#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cmath>
#include <random>

#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/solids.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Points = std::vector<glm::dvec3>;

Points random_points(size_t count, unsigned seed, double spread) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-spread, spread);
  Points points(count);
  for (glm::dvec3& point : points) point = {uniform(random), uniform(random), uniform(random)};
  return points;
}

Numbers numbers_of(const Points& points) {
  return {&points[0].x, &points[0].x + 3 * points.size()};
}

DEVICE_TEST("The field of points or spheres is its closed form, with a grid or without") {
  const Points centres = random_points(GENERATE(0, 5, 32, 1000), 1, 1);
  const double radius = GENERATE(0.0, 0.01);
  Field field{.goal = {0.1, -0.2, 0.3}, .attraction = 2, .repulsion = 0.03, .influence = 0.35};
  std::vector<Solid> spheres;
  if (radius == 0) field.points = std::make_shared<Points>(centres);
  for (size_t i = 0; radius > 0 && i < centres.size(); ++i)
    spheres.push_back(sphere(radius, centres[i]));
  const Subject subject{
      .tree = flier(), .world = flier_among({sphere(1)}, spheres), .field = field};
  const Points places = random_points(301, 2, 1.5);
  const auto run = [&](const char* name) {
    return outputs_of(name, subject, {device}, {numbers_of(places)}, places.size());
  };
  const auto whole = run("potential-field");
  const auto pull = run("attractive-potential");
  const auto push = run("repulsive-potential");
  for (size_t i = 0; i < places.size(); ++i) {
    const glm::dvec3 way = places[i] - field.goal;
    double repulsion = 0;
    glm::dvec3 gradient = field.attraction * way;
    for (const glm::dvec3& centre : centres) {
      const double d = glm::distance(places[i], centre) - radius;
      if (d >= field.influence) continue;
      repulsion += field.repulsion / 2 * std::pow(1 / d - 1 / field.influence, 2);
      gradient -= field.repulsion * (1 / d - 1 / field.influence) / (d * d) *
                  glm::normalize(places[i] - centre);
    }
    CAPTURE(centres.size(), radius, i);
    REQUIRE(pull[0][i] == Approx(field.attraction / 2 * glm::dot(way, way)).epsilon(1e-12));
    REQUIRE(push[0][i] == Approx(repulsion).epsilon(1e-10));
    REQUIRE(whole[0][i] == Approx(pull[0][i] + repulsion).epsilon(1e-10));
    REQUIRE(glm::distance(glm::make_vec3(&whole[1][3 * i]), gradient) <
            1e-10 * glm::length(gradient));
  }
}

DEVICE_TEST("The field of shapes has the gradient of its values, and is finite on and in them") {
  const Placement place{rotation_from_rpy({0.3, 0.5, 0.7}), {0.3, 0, 0}};
  const Subject subject{
      .tree = flier(),
      .world = flier_among({sphere(1)}, {box({0.2, 0.3, 0.1}, place),
                                         box_mesh({0.2, 0.3, 0.1}, inverse(place)),
                                         {Form::cylinder, {place.rotation}, {}, 0.1, 0.3},
                                         {Form::plane, {.translation = {0, 0, -0.4}}}}),
      .field = Field{.points = std::make_shared<Points>(1, glm::dvec3(0, 0, 0.5))}};
  constexpr double step = 1e-7;
  Points places;
  for (const glm::dvec3& point : random_points(200, 3, 0.5)) {
    places.push_back(point);
    for (int k = 0; k < 6; ++k)
      places.push_back(point + (k % 2 == 0 ? step : -step) * glm::dmat3(1)[k / 2]);
  }
  const auto found =
      outputs_of("potential-field", subject, {device}, {numbers_of(places)}, places.size());
  for (size_t i = 0; i < places.size(); i += 7) {
    const double size = glm::length(glm::make_vec3(&found[1][3 * i]));
    for (size_t k = 0; k < 3; ++k) {
      const double slope = (found[0][i + 1 + 2 * k] - found[0][i + 2 + 2 * k]) / (2 * step);
      REQUIRE(found[1][3 * i + k] == Approx(slope).margin(1e-4 * size));
    }
  }
  const Points awkward{{0, 0, 0.5}, {0, 0, 0}, {1, 1, -0.4}, place.translation};
  for (const Numbers& output :
       outputs_of("potential-field", subject, {.device = device, .precision = Precision::f32},
                  {numbers_of(awkward)}, awkward.size()))
    CHECK(std::ranges::all_of(output, [](double x) { return std::isfinite(x); }));
}

TEST_CASE("A field that has no meaning is refused") {
  const auto prepare = [](const Field& field) {
    find_kernel("potential-field").prepare({.tree = flier(), .field = field}, {});
  };
  CHECK_THROWS_WITH(prepare({.influence = 0}), says("influence distance"));
  CHECK_THROWS_WITH(prepare({.points = std::make_shared<Points>(3, glm::dvec3(NAN))}),
                    says("Obstacle 0"));
}

}  // namespace
}  // namespace kinescope::test
