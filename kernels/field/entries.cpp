#include "kernels/field/entries.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <random>

#include "kernels/collision/entries.hpp"
#include "kernels/collision/placing.hpp"
#include "kernels/collision/sample_world.hpp"
#include "kernels/field/field_record.hpp"
#include "kernels/lanes/lane_entry.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace lanes;

/// Close to an obstacle a rounded distance has few digits, and the potential overflows f16.
constexpr double close_calls = 0.1;

void check(const Field& field) {
  const auto is_near = [](const glm::dvec3& point) {
    return glm::all(glm::lessThan(glm::abs(point), glm::dvec3(1e9)));
  };
  if (!(field.influence >= 1e-3 && field.influence <= 1e6))
    throw Error("The influence distance is {}, and must be from 0.001 to 1e6 m.", field.influence);
  if (!is_near(field.goal)) throw Error("The field's goal has a NaN or a huge number.");
  if (!field.points) return;
  const std::vector<glm::dvec3>& points = *field.points;
  if (points.size() > most_field_points)
    throw Error("A field has up to {} obstacles, not {}.", most_field_points, points.size());
  if (const auto bad = std::ranges::find_if_not(points, is_near); bad != points.end())
    throw Error("Obstacle {} of the field has a NaN or a huge number.", bad - points.begin());
}

/// A subject's item shape asks for that many random points in a 2 m cube.
Field field_of(const Subject& subject) {
  Field field = subject.field.value_or(Field{});
  if (!subject.item_shape.empty() || !subject.field) {
    const size_t count = subject.item_shape.empty() ? 16 : subject.item_shape[0];
    std::vector<glm::dvec3> points(std::min(count, most_field_points + 1));
    std::mt19937 random(subject.reaching.seed + 1);
    const auto coordinate = [&] { return 2.0 * random() / std::mt19937::max() - 1; };
    for (glm::dvec3& point : points) point = {coordinate(), coordinate(), coordinate()};
    field.points = std::make_shared<std::vector<glm::dvec3>>(std::move(points));
  }
  check(field);
  return field;
}

std::vector<Solid> obstacles_of(const Subject& subject) {
  std::vector<Solid> solids;
  if (!subject.world) return solids;
  for (const Part& part : std::span(subject.world->parts).subspan(subject.world->carried))
    solids.insert(solids.end(), part.solids.begin(), part.solids.end());
  return solids;
}

KernelEntry potential_entry(const char* name, const char* summary, bool attracts, bool repels) {
  const auto signature = [=](const Subject& subject) {
    const Field field = field_of(subject);
    const size_t obstacles =
        (field.points ? field.points->size() : 0) + obstacles_of(subject).size();
    return Signature{
        .inputs = {{"position", {3}}},
        .outputs = {{.name = "potential", .singular_share = close_calls},
                    {.name = "gradient", .shape = {3}, .singular_share = close_calls}},
        .operations = 12 + (repels ? 7 * std::min<size_t>(obstacles, most_loose_points) : 0)};
  };
  const auto record = [=](const Subject& subject, Precision precision, TableStore& store) {
    Field field = field_of(subject);
    if (!attracts) field.attraction = 0;
    if (!repels) field.points.reset();
    return field_record(field, repels ? obstacles_of(subject) : std::vector<Solid>(), precision,
                        store);
  };
  return lane_entry({.name = name, .summary = summary, .error_growth = 10},
                    {.query = Query::potential, .signature = signature, .record = record});
}

Signature joint_signature(const Subject& subject) {
  constexpr double overlaps = 0.5;  // Each has a slope that is past what f16 holds.
  return {.inputs = {legal_positions(subject, "q")},
          .outputs = {{.name = "potential", .singular_share = overlaps},
                      gradient_port(subject, "gradient", overlaps)},
          .operations = 500 * subject.tree.links.size()};
}

/// The field's points become one more obstacle, and the robot does not repel itself.
std::vector<std::byte> joint_record(const Subject& subject, Precision precision,
                                    TableStore& store) {
  const Field field = field_of(subject);
  const auto given = world_or_sample(subject);
  World world{given->parts, given->carried};
  world.parts.emplace_back();
  for (const glm::dvec3& point : field.points ? *field.points : std::span<const glm::dvec3>())
    world.parts.back().solids.push_back({.placement = {.translation = point}});
  for (size_t part = 0; part < world.carried; ++part) {
    for (size_t other = world.carried; other < world.parts.size(); ++other)
      world.set_checked(part, other, other == given->parts.size() || given->checks(part, other));
  }
  return world_record(subject, world, precision, store);
}

}  // namespace

std::vector<KernelEntry> field_entries() {
  return {
      potential_entry("potential-field",
                      "A goal's pull and obstacles' push at a point, with the gradient", true,
                      true),
      potential_entry("attractive-potential", "The goal's term alone", true, false),
      potential_entry("repulsive-potential", "The obstacles' terms alone", false, true),
      lane_entry({.name = "joint-field",
                  .summary = "The field's pull on the tool and push on each sphere, at the joints",
                  .error_growth = 100},
                 {Query::joint_field, joint_signature, place_bodies, joint_record})};
}

}  // namespace kinescope
