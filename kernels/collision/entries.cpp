#include "kernels/collision/entries.hpp"

#include "kernels/collision/placing.hpp"
#include "kernels/collision/sample_world.hpp"
#include "kernels/collision/world_record.hpp"
#include "kernels/dynamics/traced_entry.hpp"
#include "kernels/lanes/lane_entry.hpp"
#include "kernels/reach/random_poses.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using namespace lanes;

// Rounding decides a few verdicts. It decides the nearest pair and points wherever two tie.
constexpr double close_calls = 0.03;
constexpr double ties = 0.5;
// Faces that stay parallel, as in the UR5's wrist, have no one nearest point in any row.
constexpr double parallel_faces = 1;

Port collides_port() { return {.name = "collides", .singular_share = close_calls}; }
Port pair_port() { return {.name = "pair", .shape = {2}, .singular_share = ties}; }

/// Of the coarse stage, which every configuration goes through. The others' work depends on it.
size_t coarse_operations(const Subject& subject) {
  const auto world = world_or_sample(subject);
  return 100 * subject.tree.links.size() + 25 * std::ranges::count(world->checked, true) + 1;
}

std::vector<std::byte> record_of(const Subject& subject, Precision precision, TableStore& store) {
  return world_record(subject, *world_or_sample(subject), precision, store);
}

Signature clearance_signature(const Subject& subject) {
  return {.inputs = {legal_positions(subject, "q")},
          .outputs = {collides_port(),
                      {.name = "clearance", .singular_share = close_calls},
                      {.name = "normal", .shape = {3}, .singular_share = ties},
                      pair_port(),
                      {.name = "points", .shape = {2, 3}, .singular_share = parallel_faces},
                      gradient_port(subject, "dclearance_dq", parallel_faces)},
          .operations = coarse_operations(subject)};
}

Signature verdict_signature(const Subject& subject) {
  return {.inputs = {legal_positions(subject, "q")},
          .outputs = {collides_port(), pair_port()},
          .operations = coarse_operations(subject)};
}

Signature motion_signature(const Subject& subject) {
  return {.inputs = {legal_positions(subject, "start"), legal_positions(subject, "goal")},
          .outputs = {collides_port(), {.name = "share", .singular_share = ties}, pair_port()},
          .operations = coarse_operations(subject),
          .usual_steps = 100};
}

Signature cost_signature(const Subject& subject) {
  if (subject.number && !(*subject.number >= 0 && *subject.number <= 100))
    throw Error("The margin is {}, and must be from 0 to 100 m.", *subject.number);
  return {.inputs = {legal_positions(subject, "q")},
          .outputs = {{"cost"}, gradient_port(subject, "dcost_dq", ties)},
          .operations = coarse_operations(subject)};
}

Signature cost_hessian_signature(const Subject& subject) {
  const size_t freedoms = subject.tree.velocity_count;
  if (freedoms > most_freedoms) {
    throw Error("collision-cost-hessian takes up to {} degrees of freedom, and this robot has {}.",
                most_freedoms, freedoms);
  }
  Signature signature = cost_signature(subject);
  signature.outputs.push_back(
      {.name = "hessian", .shape = {freedoms, freedoms}, .singular_share = ties});
  signature.operations = 2 * (signature.operations + freedoms * freedoms);
  return signature;
}

}  // namespace

Port gradient_port(const Subject& subject, std::string name, double singular_share) {
  Port port = velocity_port(subject.tree, std::move(name));
  port.singular_share = singular_share;
  return port;
}

Port legal_positions(const Subject& subject, std::string name) {
  Port port = position_port(subject.tree, std::move(name));
  port.draw = std::bind_front(random_configurations, subject.tree, subject.reaching.stops);
  return port;
}

std::vector<KernelEntry> collision_entries() {
  constexpr double growth = 100;  // A clearance is a small difference of large numbers.
  return {lane_entry({.name = "collision",
                      .summary = "The signed clearance of the nearest pair, with its gradient",
                      .error_growth = growth},
                     {Query::clearance, clearance_signature, place_bodies, record_of}),
          lane_entry({"collision-verdict", "Whether anything touches, and a pair that does"},
                     {Query::verdict, verdict_signature, place_bodies, record_of}),
          lane_entry({.name = "collision-cost",
                      .summary = "A smooth cost for spheres within a margin, with its gradient",
                      .error_growth = growth,
                      .number_name = "margin"},
                     {Query::cost, cost_signature, place_bodies, record_of}),
          lane_entry({.name = "collision-cost-hessian",
                      .summary = "That cost, with its gradient and a Gauss-Newton Hessian",
                      .is_square = true,
                      .error_growth = growth,
                      .number_name = "margin"},
                     {Query::cost_hessian, cost_hessian_signature, place_bodies, record_of}),
          lane_entry({.name = "motion-collision",
                      .summary = "Whether anything touches along a straight line in joint space",
                      .error_growth = growth},
                     {Query::motion_verdict, motion_signature, place_bodies_in_motion, record_of})};
}

}  // namespace kinescope
