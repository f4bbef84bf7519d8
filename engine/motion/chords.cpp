#include "engine/motion/chords.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace kinescope {
namespace {

/// How far an error in each number of q can move a point of the robot.
struct Gearing {
  /// With every slider at zero. No lever is longer than the longest chain beyond its joint.
  std::vector<double> levers;
  std::vector<double> turns;       ///< The angle, which swings whatever sliders add to that.
  std::vector<double> extensions;  ///< What they add.

  Gearing(const Tree& tree, double reach)
      : levers(tree.position_count), turns(levers), extensions(levers) {
    std::vector<double> beyond(tree.links.size(), reach);
    for (size_t index = tree.links.size(); index-- > 0;) {
      const Link& link = tree.links[index];
      const Joint& joint = link.joint;
      const int turning = joint.has_quaternion() ? 4 : joint.type == JointType::prismatic ? 0 : 1;
      const double ratio = std::abs(joint.multiplier());
      for (int k = 0; k < joint.position_count(); ++k) {
        const int i = joint.q_index + k;
        const bool slides = k < joint.position_count() - turning;
        const double turn = slides ? 0 : joint.has_quaternion() ? 2 : ratio;
        turns[i] += turn;
        levers[i] += slides ? ratio : turn * beyond[index];
        if (slides && link.parent >= 0) extensions[i] += ratio;
      }
      if (link.parent < 0) continue;
      const double offset = joint.mimic && turning == 0 ? std::abs(joint.mimic->offset) : 0;
      beyond[link.parent] = std::max(beyond[link.parent],
                                     beyond[index] + glm::length(link.origin.translation) + offset);
    }
  }
};

class Flattener {
 public:
  Flattener(const Path& path, const Tree& tree, double reach, double tolerance)
      : path_(path),
        gearing_(tree, reach),
        width_(tree.position_count),
        tolerance_(tolerance),
        rows_((deepest + 2) * width_),
        unused_(width_) {}

  Chords flatten() {
    chords_ = {{0}, path_.position_at(0)};
    const std::vector<double>& knots = path_.knots();
    for (size_t i = 1; i < knots.size(); ++i) {
      const int cuts = std::ceil(count * (knots[i] - knots[i - 1]));
      for (int k = 1; k <= cuts; ++k) {
        const double s = std::lerp(knots[i - 1], knots[i], 1.0 * k / cuts);
        shortest_ = (s - chords_.progress.back()) / (1 << (deepest - 1));
        extend(place(s, 0), s, 0);
      }
    }
    return std::move(chords_);
  }

 private:
  static constexpr int count = 32;  // Even of a line, so that its check fills the CPU's lanes.
  static constexpr int deepest = 17;

  /// Each depth has a row of its own.
  std::span<const double> place(double s, int depth) {
    const std::span<double> q = std::span(rows_).subspan(depth * width_, width_);
    path_.state_at({s, 0, 0}, {q, unused_, unused_});
    return q;
  }

  /// From the chord between the last point and `to`.
  double stray(std::span<const double> q, std::span<const double> to, double share) const {
    const std::span from = std::span(chords_.q).last(width_);
    double near = 0;
    double turn = 0;
    double extension = 0;
    for (size_t i = 0; i < width_; ++i) {
      const double error = std::abs(q[i] - from[i] - share * (to[i] - from[i]));
      near += gearing_.levers[i] * error;
      turn += gearing_.turns[i] * error;
      extension += gearing_.extensions[i] * std::abs(q[i]);
    }
    return near + turn * extension;
  }

  /// Within one piece the error is a polynomial that is zero at both ends, so three points show it.
  /// It falls as the square of a chord's length, which tells how many to cut this one into.
  void extend(std::span<const double> to, double end, int depth) {
    const double begin = chords_.progress.back();
    double excess = 0;
    for (const double share : {0.5, 0.2, 0.8}) {
      if (!(excess < 1) || end - begin <= shortest_ || depth == deepest) break;
      excess = stray(place(std::lerp(begin, end, share), depth + 1), to, share) * 1.5 / tolerance_;
    }
    if (excess < 1) {
      chords_.progress.push_back(end);
      chords_.q.insert(chords_.q.end(), to.begin(), to.end());
      return;
    }
    const int cuts = std::ceil(
        std::fmin(1.05 * std::sqrt(excess), std::fmin(16, 2 * (end - begin) / shortest_)));
    for (int k = 1; k < cuts; ++k) {
      const double s = std::lerp(begin, end, 1.0 * k / cuts);
      extend(place(s, depth + 1), s, depth + 1);
    }
    extend(to, end, depth + 1);
  }

  const Path& path_;
  Gearing gearing_;
  size_t width_;
  double tolerance_;
  double shortest_ = 0;  ///< A chord that is no longer is not cut.
  std::vector<double> rows_, unused_;
  Chords chords_;
};

}  // namespace

Chords chords_of(const Path& path, const Tree& tree, double reach, double tolerance) {
  return Flattener(path, tree, reach, tolerance).flatten();
}

}  // namespace kinescope
