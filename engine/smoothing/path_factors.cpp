#include "engine/smoothing/path_factors.hpp"

#include "engine/collision/checker.hpp"
#include "engine/collision/world_of.hpp"

namespace kinescope::smoothing {
namespace {

using linalg::copy_on;
using linalg::zeros_on;

/// Those of `collides`, `normal`, `pair` and `points`.
constexpr size_t unread_outputs = 12;

std::vector<double> fetched(const TypedBuffer<double>& buffer) {
  std::vector<double> values(buffer.size());
  buffer.copy_to(values);
  return values;
}

/// Without the pairs that are near and that no joint can part, as a shoulder over its table. As the
/// nearest, one of those would hide all the others.
std::shared_ptr<const World> without_hopeless_pairs(const Workspace& workspace, const Scene& scene,
                                                    const Knots& knots, size_t first,
                                                    size_t count) {
  constexpr size_t samples = 16;
  std::vector<double> rows;
  for (size_t i = 0; i < samples; ++i)
    std::ranges::copy(knots.row(first + i * (count - 1) / (samples - 1)), std::back_inserter(rows));
  const auto can_part = [&](const Nearest& nearest) {
    return std::ranges::any_of(knots.joints, [&](const JointRecord& joint) {
      return joint.dodges && std::abs(nearest.gradient[joint.v_index]) > 1e-6;
    });
  };
  Checker checker;
  checker.follow(workspace.tree(), world_of(*workspace.robot, scene));
  World world = *checker.world();
  for (size_t i = 0; i < Checker::most_contacts; ++i) {
    const Nearest nearest = checker.nearest(knots.row(first))[0];
    if (!nearest.parts || nearest.clearance >= workspace.smoothing.margin) break;
    const std::shared_ptr<const World> before = checker.world();
    checker.check_only(*nearest.parts);
    if (std::ranges::none_of(checker.nearest(rows), can_part))
      world.set_checked((*nearest.parts)[0], (*nearest.parts)[1], false);
    checker.follow(before);
    checker.stop_checking(*nearest.parts);
  }
  return std::make_shared<World>(std::move(world));
}

/// With only the robot's own pairs, or only those with an obstacle.
std::shared_ptr<const World> part_of(World world, bool is_own) {
  for (size_t part = 0; part < world.carried; ++part) {
    for (size_t other = part + 1; other < world.parts.size(); ++other) {
      if ((other < world.carried) != is_own) world.set_checked(part, other, false);
    }
  }
  return std::make_shared<World>(std::move(world));
}

}  // namespace

PathFactors::PathFactors(const Workspace& workspace, const Knots& knots, const KernelConfig& config)
    : stream_(config.device, {.name = "smoothing"}),
      weights_(workspace.smoothing.weights),
      count_(knots.count()),
      records_(copy_on(stream_, knots.records)),
      joints_(copy_on(stream_, knots.joints)),
      view_{records_.data(), joints_.data(), static_cast<int>(knots.joints.size()),
            workspace.robot->tree.position_count, workspace.robot->tree.velocity_count},
      q_(copy_on(stream_, knots.q)),
      moved_(copy_on(stream_, knots.q)),
      reference_(copy_on(stream_, knots.reference)),
      poses_(zeros_on(stream_, 16 * count_)),
      targets_(zeros_on(stream_, 16 * count_)),
      jacobians_(zeros_on(stream_, 6 * count_ * view_.velocities)),
      clearances_(zeros_on(stream_, 2 * count_)),
      gradients_(zeros_on(stream_, 2 * count_ * view_.velocities)),
      unread_(zeros_on(stream_, unread_outputs * count_)),
      loops_(stream_, config, factors_text) {
  const Tree tree = workspace.tree();
  const auto prepare = [&](const char* name, std::shared_ptr<const World> world = {}) {
    return find_kernel(name).prepare(
        {.tree = tree, .frame = workspace.setup.tool, .world = std::move(world)}, config);
  };
  pose_ = prepare("pose");
  jacobian_ = prepare("jacobian");
  for (auto leg = knots.legs.begin(); leg != knots.legs.end();) {
    const KnotLeg& first = *leg;
    leg = std::find_if(leg, knots.legs.end(), [&](auto& one) { return one.scene != first.scene; });
    const size_t count = leg[-1].last + 1 - first.first;
    const auto world = without_hopeless_pairs(workspace, *first.scene, knots, first.first, count);
    stretches_.push_back({first.first,
                          count,
                          {prepare("collision", part_of(*world, false)),
                           prepare("collision", part_of(*world, true))}});
  }
  const int width = view_.width;
  for (const linalg::FactorShape& shape : {linalg::FactorShape{width, width, 1, true},
                                           {width, width, 0, true},
                                           {2, width},
                                           {12, width},
                                           {width, width, 0, true}})
    blocks_.emplace_back(stream_, shape, count_);
  run(*pose_, reference_.data(), targets_);
  choose_clearances(knots, workspace.smoothing.margin);
}

/// Less than the margin is sought near a stop that has less, as a grasp does. The robot's own
/// links need be no further apart than they are at the stops.
void PathFactors::choose_clearances(const Knots& knots, double margin) {
  constexpr double metres_a_radian = 0.05;
  std::vector<KnotRecord> records = knots.records;
  for (const KnotLeg& leg : knots.legs) {
    const auto stretch = std::ranges::find_if(
        stretches_, [&](const Stretch& one) { return leg.last < one.first + one.count; });
    for (size_t kind = 0; kind < 2; ++kind) {
      std::array<double, 2> at_ends{};
      for (size_t end = 0; end < 2; ++end) {
        measure(*stretch->gauges[kind], kind, q_.data(), end == 0 ? leg.first : leg.last, 1);
        stream_.copy(&at_ends[end],
                     clearances_.data() + kind * count_ + (end == 0 ? leg.first : leg.last),
                     sizeof(double));
      }
      stream_.synchronize();
      const double most =
          kind == 0 ? margin : std::clamp(std::ranges::min(at_ends), margin / 4, margin);
      for (size_t knot = leg.first + 1; knot < leg.last; ++knot) {
        const auto from = [&](size_t end) {
          return metres_a_radian *
                 knots.distance(knots.reference_row(knot), knots.reference_row(end));
        };
        records[knot].sought[kind] =
            std::min({most, at_ends[0] + from(leg.first), at_ends[1] + from(leg.last)});
      }
    }
  }
  records_.copy_from(records);
}

void PathFactors::measure(Kernel& gauge, size_t kind, const double* q, size_t first, size_t count) {
  const size_t row = kind * count_ + first;
  double* unread = unread_.data();
  gauge.launch(
      {std::array<const void*, 1>{q + first * view_.positions},
       std::array<void*, 6>{unread, clearances_.data() + row, unread + count, unread + 4 * count,
                            unread + 6 * count, gradients_.data() + row * view_.velocities},
       count},
      stream_);
}

void PathFactors::run(Kernel& kernel, const double* q, const TypedBuffer<double>& output) {
  kernel.launch({std::array<const void*, 1>{q}, std::array<void*, 1>{output.data()}, count_},
                stream_);
}

void PathFactors::linearise(const double* step, double share) {
  const size_t unknowns = count_ * view_.width;
  if (step != nullptr) loops_.run(unknowns, TakeStep{view_, q_.data(), step, moved_.data(), share});
  const double* q = (step != nullptr ? moved_ : q_).data();
  run(*pose_, q, poses_);
  run(*jacobian_, q, jacobians_);
  for (const auto& [first, count, gauges] : stretches_) {
    for (size_t kind = 0; kind < 2; ++kind) measure(*gauges[kind], kind, q, first, count);
  }
  loops_.run(unknowns, Linearise{view_,
                                 q,
                                 reference_.data(),
                                 poses_.data(),
                                 targets_.data(),
                                 jacobians_.data(),
                                 {clearances_.data(), clearances_.data() + count_},
                                 {gradients_.data(), gradients_.data() + count_ * view_.velocities},
                                 blocks_[bending].view(),
                                 blocks_[limits].view(),
                                 blocks_[clearance].view(),
                                 blocks_[tool].view(),
                                 blocks_[posture].view(),
                                 weights_.smoothness,
                                 weights_.limits,
                                 weights_.clearance,
                                 weights_.pose});
}

std::vector<double> PathFactors::path() const { return fetched(q_); }

std::optional<double> PathFactors::furthest_stray(const Knots& knots) {
  run(*pose_, q_.data(), poses_);
  const std::vector<double> poses = fetched(poses_);
  const std::vector<double> targets = fetched(targets_);
  std::optional<double> furthest;
  for (size_t knot = 0; knot < count_; ++knot) {
    const auto gap = [&](size_t at) { return poses[16 * knot + at] - targets[16 * knot + at]; };
    if (knots.records[knot].anchoring > 0)
      furthest = std::max(furthest.value_or(0), std::hypot(gap(3), gap(7), gap(11)));
  }
  return furthest;
}

}  // namespace kinescope::smoothing
