#include "kernels/collision/world_record.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <ranges>
#include <utility>

#include "kernels/collision/extent.hpp"
#include "kernels/dynamics/constants.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::lanes {
namespace {

constexpr double usual_margin = 0.05;

int words_for(size_t bits) { return (bits + 31) / 32; }

template <class Real>
BoxRecord<Real> box_of(Solid solid, const glm::dvec3& base) {
  if (solid.form == Form::plane) return {.half = triple_of<Real>(glm::dvec3(1)), .remoteness = -1};
  const Placement placement = std::exchange(solid.placement, {});
  const auto [centre, half] = extent_of({&solid, 1});
  const Placement inward = inverse(placement * Placement{.translation = centre});
  const double remoteness = glm::length(glm::max(glm::abs(inward * base) - half, 0.0));
  return {frame_of<Real>(inward), triple_of<Real>(half), static_cast<Real>(remoteness)};
}

template <class Real>
class Recorder {
 public:
  Recorder(const Subject& subject, const World& world, TableStore& store)
      : subject_(subject),
        world_(world),
        store_(store),
        model_(dynamics::constant_model(subject.tree, subject.convention)) {}

  WorldRecord<Real> record() {
    const glm::dvec3& base = subject_.tree.links.front().origin.translation;
    const std::vector<BoxRecord<Real>> boxes = add_obstacles(base);
    const size_t obstacles = shapes_.size();
    const bool has_meshes = std::ranges::any_of(shapes_, &ShapeRecord<Real>::nodes);
    for (size_t i = 0; i < world_.carried; ++i) add_part(i);
    const Checks self = checks(parts_.size(), std::bind_front(&Recorder::owns_pair, this));
    const Checks scene =
        checks(obstacles, [&](int part, size_t i) { return world_.checks(part, shapes_[i].part); });
    const std::vector<ClusterRecord<Real>> clusters = clusters_of(scene.parts);
    Real scene_size = 0;
    for (const ShapeRecord<Real>& shape : std::span(shapes_).first(obstacles)) {
      const auto [x, y, z] = shape.inward.origin;
      scene_size = std::max(scene_size, std::hypot(x, y, z) / 4);
    }
    const dynamics::LinkFrame& tool = model_.links[subject_.frame];
    return {.parts = store_.copy_of(parts_),
            .balls = store_.copy_of(balls_),
            .shapes = store_.copy_of(shapes_),
            .boxes = store_.copy_of(boxes),
            .axes = store_.copy_of(axes()),
            .part_checks = store_.copy_of(self.words),
            .obstacle_checks = store_.copy_of(scene.words),
            .self_checked = store_.copy_of(self.parts),
            .clusters = store_.copy_of(clusters),
            .forks = store_.copy_of(forks()),
            .part_count = static_cast<int>(parts_.size()),
            .cluster_count = static_cast<int>(clusters.size()),
            .part_words = words_for(parts_.size()),
            .obstacle_words = words_for(obstacles),
            .body_count = static_cast<int>(model_.bodies.size()),
            .axis_count = static_cast<int>(model_.axes.size()),
            .freedoms = model_.velocity_count,
            .is_exact = std::ranges::all_of(parts_, &PartRecord<Real>::is_exact),
            .has_meshes = has_meshes,
            .base = triple_of<Real>(base),
            .scene_size = scene_size,
            .margin = static_cast<Real>(subject_.number.value_or(usual_margin)),
            .gains = gains_of<Real>(subject_.field.value_or(Field{})),
            .tool_body = tool.body,
            .tool = triple_of<Real>(constant_of(tool.placement.translation))};
  }

 private:
  static BallRecord<Real> record_of(const Ball& ball) {
    return {triple_of<Real>(ball.centre), static_cast<Real>(ball.radius)};
  }

  void add_part(int index) {
    const Part& part = world_.parts[index];
    const dynamics::LinkFrame& link = model_.links[part.link];
    const Placement in_body = constant_of(link.placement);
    PartRecord<Real> record{.body = link.body,
                            .first_ball = static_cast<int>(balls_.size()),
                            .is_exact = is_made_of_spheres(part.solids),
                            .first_shape = static_cast<int>(shapes_.size())};
    for (Ball ball : part.balls) {
      ball.centre = in_body * ball.centre;
      plain_balls_.push_back(ball);
      balls_.push_back(record_of(ball));
      record.lever = std::max<Real>(record.lever, glm::length(ball.centre) + ball.radius);
    }
    for (const Solid& solid : part.solids)
      shapes_.push_back(shape_record<Real>(solid, in_body, index, store_));
    // A part's excess counts from what its open meshes enclose, which is not solid.
    const bool has_holes = std::ranges::any_of(
        std::span(shapes_).subspan(record.first_shape),
        [](const auto& shape) { return shape.kind == Kind::triangles && shape.is_closed == 0; });
    record.excess = has_holes ? open_space : part.excess;
    record.bound = record_of(ball_around(std::span(plain_balls_).subspan(record.first_ball)));
    record.end_ball = balls_.size();
    record.end_shape = shapes_.size();
    parts_.push_back(record);
  }

  std::vector<AxisRecord<Real>> axes() const {
    std::vector<AxisRecord<Real>> all;
    for (const auto& [coordinate, motion, body] : model_.axes) {
      int end = body + 1;
      while (end < std::ssize(model_.bodies) && model_.bodies[end].parent >= body) ++end;
      all.push_back({triple_of<Real>(constant_of(motion.linear)),
                     triple_of<Real>(constant_of(motion.angular)), body, end, coordinate});
    }
    return all;
  }

  struct Checks {
    std::vector<unsigned> words;
    std::vector<int> parts;  ///< Those that have any, the last first, and then -1.
  };

  Checks checks(size_t others, auto is_checked) const {
    const size_t words = words_for(others);
    Checks all{std::vector<unsigned>(world_.carried * words)};
    for (int part = world_.carried; part-- > 0;) {
      bool has_any = false;
      for (size_t i = 0; i < others; ++i) {
        if (!is_checked(part, i)) continue;
        all.words[part * words + i / 32] |= 1U << i % 32;
        has_any = true;
      }
      if (has_any) all.parts.push_back(part);
    }
    all.parts.push_back(-1);
    return all;
  }

  /// A part joins the one before it if their bound is then not much larger than the larger's.
  std::vector<ClusterRecord<Real>> clusters_of(const std::vector<int>& checked) const {
    std::vector<ClusterRecord<Real>> all;
    for (const int index : checked | std::views::reverse | std::views::drop(1)) {
      const PartRecord<Real>& part = parts_[index];
      if (!all.empty() && all.back().body == part.body && all.back().end_part == index) {
        ClusterRecord<Real>& last = all.back();
        const int first = parts_[last.first_part].first_ball;
        const Ball bound =
            ball_around(std::span(plain_balls_).subspan(first, part.end_ball - first));
        const auto members =
            std::span(parts_).subspan(last.first_part, index + 1 - last.first_part);
        if (std::ranges::any_of(
                members, [&](const auto& one) { return bound.radius < 1.5 * one.bound.radius; })) {
          last.bound = record_of(bound);
          last.end_part = index + 1;
          if (part.lever > parts_[last.furthest_part].lever) last.furthest_part = index;
          continue;
        }
      }
      all.push_back({part.bound, part.body, index, index + 1, index});
    }
    return all;
  }

  /// A pair belongs to its larger part, few of whose balls get past the smaller's bound.
  bool owns_pair(int part, int other) const {
    return world_.checks(part, other) && std::pair(parts_[part].bound.radius, part) >
                                             std::pair(parts_[other].bound.radius, other);
  }

  /// In order of their boxes' distance from the base.
  std::vector<BoxRecord<Real>> add_obstacles(const glm::dvec3& base) {
    struct Obstacle {
      BoxRecord<Real> box;
      const Solid* solid;
      int part;
    };
    std::vector<Obstacle> all;
    for (int part = world_.carried; part < std::ssize(world_.parts); ++part) {
      for (const Solid& solid : world_.parts[part].solids)
        all.push_back({box_of<Real>(solid, base), &solid, part});
    }
    std::ranges::stable_sort(all, {}, [](const Obstacle& one) { return one.box.remoteness; });
    const BoxRecord<Real> nowhere{.half = triple_of<Real>(glm::dvec3(-1e15)),
                                  .remoteness = HUGE_VALF};
    std::vector<BoxRecord<Real>> boxes(32 * words_for(all.size()), nowhere);
    for (const auto& [box, solid, part] : all) {
      boxes[shapes_.size()] = box;
      shapes_.push_back(shape_record<Real>(*solid, {}, part, store_));
    }
    return boxes;
  }

  std::vector<int> forks() const {
    std::vector<int> all;
    for (const auto& one : parts_) {
      for (const auto& other : parts_) {
        int fork = one.body;
        for (int body = other.body; body != fork;) {
          int& later = body > fork ? body : fork;
          later = model_.bodies[later].parent;
        }
        all.push_back(fork);
      }
    }
    return all;
  }

  const Subject& subject_;
  const World& world_;
  TableStore& store_;
  dynamics::Model model_;
  std::vector<PartRecord<Real>> parts_;
  std::vector<Ball> plain_balls_;
  std::vector<BallRecord<Real>> balls_;
  std::vector<ShapeRecord<Real>> shapes_;
};

}  // namespace

std::vector<std::byte> world_record(const Subject& subject, const World& world, Precision precision,
                                    TableStore& store) {
  return record_bytes(
      precision, [&]<class Real>(Real) { return Recorder<Real>(subject, world, store).record(); });
}

}  // namespace kinescope::lanes
