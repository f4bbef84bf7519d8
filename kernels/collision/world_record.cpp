#include "kernels/collision/world_record.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/collision/extent.hpp"
#include "kernels/dynamics/model.hpp"

namespace kinescope::lanes {
namespace {

constexpr double usual_margin = 0.05;

glm::dvec3 plain(const dynamics::Vec3& v) {
  return {v.x.constant(), v.y.constant(), v.z.constant()};
}

Placement plain(const dynamics::Transform& transform) {
  const auto& [x, y, z] = transform.rotation;
  return {glm::transpose(glm::dmat3(plain(x), plain(y), plain(z))), plain(transform.translation)};
}

int words_for(size_t bits) { return (bits + 31) / 32; }

template <class Real>
class Recorder {
 public:
  Recorder(const Subject& subject, const World& world, TableStore& store)
      : subject_(subject),
        world_(world),
        store_(store),
        model_(dynamics::constant_model(subject.tree, subject.convention)) {}

  WorldRecord<Real> record() {
    for (size_t i = world_.carried; i < world_.parts.size(); ++i) add_shapes(i, {});
    const size_t obstacles = shapes_.size();
    for (size_t i = 0; i < world_.carried; ++i) add_part(i);
    const dynamics::LinkFrame& tool = model_.links[subject_.frame];
    return {.parts = store_.copy_of(parts_),
            .balls = store_.copy_of(balls_),
            .shapes = store_.copy_of(shapes_),
            .axes = store_.copy_of(axes()),
            .checks = store_.copy_of(checks(obstacles)),
            .forks = store_.copy_of(forks()),
            .part_count = static_cast<int>(parts_.size()),
            .part_words = words_for(parts_.size()),
            .obstacle_words = words_for(obstacles),
            .body_count = static_cast<int>(model_.bodies.size()),
            .axis_count = static_cast<int>(model_.axes.size()),
            .freedoms = model_.velocity_count,
            .is_exact = std::ranges::all_of(parts_, &PartRecord<Real>::is_exact),
            .margin = static_cast<Real>(subject_.number.value_or(usual_margin)),
            .gains = gains_of<Real>(subject_.field.value_or(Field{})),
            .tool_body = tool.body,
            .tool = triple_of<Real>(plain(tool.placement.translation))};
  }

 private:
  static BallRecord<Real> record_of(const Ball& ball) {
    return {triple_of<Real>(ball.centre), static_cast<Real>(ball.radius)};
  }

  void add_shapes(int part, const Placement& outer) {
    for (const Solid& solid : world_.parts[part].solids)
      shapes_.push_back(shape_record<Real>(solid, outer, part, store_));
  }

  void add_part(int index) {
    const Part& part = world_.parts[index];
    const dynamics::LinkFrame& link = model_.links[part.link];
    const Placement in_body = plain(link.placement);
    PartRecord<Real> record{.body = link.body,
                            .first_ball = static_cast<int>(balls_.size()),
                            .is_exact = is_made_of_spheres(part.solids),
                            .first_shape = static_cast<int>(shapes_.size())};
    std::vector<Ball> balls = part.balls;
    for (Ball& ball : balls) {
      ball.centre = in_body * ball.centre;
      balls_.push_back(record_of(ball));
      record.lever = std::max<Real>(record.lever, glm::length(ball.centre) + ball.radius);
    }
    add_shapes(index, in_body);
    record.bound = record_of(ball_around(balls));
    record.end_ball = balls_.size();
    record.end_shape = shapes_.size();
    parts_.push_back(record);
  }

  std::vector<AxisRecord<Real>> axes() const {
    std::vector<AxisRecord<Real>> all;
    for (const auto& [coordinate, motion, body] : model_.axes) {
      int end = body + 1;
      while (end < std::ssize(model_.bodies) && model_.bodies[end].parent >= body) ++end;
      all.push_back({triple_of<Real>(plain(motion.linear)), triple_of<Real>(plain(motion.angular)),
                     body, end, coordinate});
    }
    return all;
  }

  std::vector<unsigned> checks(size_t obstacles) const {
    std::vector<unsigned> words;
    for (size_t part = 0; part < world_.carried; ++part) {
      const auto add_row = [&](size_t bits, auto is_checked) {
        const size_t first = words.size();
        words.resize(first + words_for(bits));
        for (size_t i = 0; i < bits; ++i) words[first + i / 32] |= is_checked(i) ? 1U << i % 32 : 0;
      };
      add_row(world_.carried, [&](size_t i) { return i < part && world_.checks(i, part); });
      add_row(obstacles, [&](size_t i) { return world_.checks(part, shapes_[i].part); });
    }
    return words;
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
