#include "engine/motion/chords.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace kinescope {
namespace {

class Flattener {
 public:
  Flattener(const Path& path, const Tree& tree, double reach, double tolerance)
      : path_(path), tree_(tree), reach_(reach), tolerance_(tolerance) {}

  Chords flatten() {
    constexpr int count = 32;  // Even of a line, so that its check fills the CPU's lanes.
    std::vector<double> before = path_.position_at(0);
    chords_ = {{0}, before};
    const std::vector<double>& knots = path_.knots();
    for (size_t i = 1; i < knots.size(); ++i) {
      const int cuts = std::ceil(count * (knots[i] - knots[i - 1]));
      for (int k = 1; k <= cuts; ++k) {
        const double s = std::lerp(knots[i - 1], knots[i], 1.0 * k / cuts);
        std::vector<double> next = path_.position_at(s);
        extend(before, next, s, 0);
        before = std::move(next);
      }
    }
    return std::move(chords_);
  }

 private:
  /// No lever is longer than the whole robot.
  double stray(std::span<const double> q, std::span<const double> from, std::span<const double> to,
               double share) const {
    double lever = reach_;
    double turn = 0;
    double slide = 0;
    for (const Link& link : tree_.links) {
      const Joint& joint = link.joint;
      if (link.parent >= 0) lever += glm::length(link.origin.translation);
      const int turning = joint.has_quaternion() ? 4 : joint.type == JointType::prismatic ? 0 : 1;
      for (int k = 0; k < joint.position_count(); ++k) {
        const int i = joint.q_index + k;
        const double error =
            std::abs(joint.multiplier() * (q[i] - std::lerp(from[i], to[i], share)));
        if (k >= joint.position_count() - turning) {
          turn += joint.has_quaternion() ? 2 * error : error;
          continue;
        }
        slide += error;
        if (link.parent >= 0) lever += std::abs(joint.multiplier() * q[i]);
      }
    }
    return slide + lever * turn;
  }

  /// Within one piece the error is a polynomial that is zero at both ends, so three points show it.
  void extend(const std::vector<double>& from, const std::vector<double>& to, double end,
              int depth) {
    const double begin = chords_.progress.back();
    const auto is_close = [&](double share) {
      return stray(path_.position_at(std::lerp(begin, end, share)), from, to, share) <
             tolerance_ / 1.5;
    };
    if (depth == 16 || (is_close(0.5) && is_close(0.2) && is_close(0.8))) {
      chords_.progress.push_back(end);
      chords_.q.insert(chords_.q.end(), to.begin(), to.end());
      return;
    }
    const std::vector<double> middle = path_.position_at((begin + end) / 2);
    extend(from, middle, (begin + end) / 2, depth + 1);
    extend(middle, to, end, depth + 1);
  }

  const Path& path_;
  const Tree& tree_;
  double reach_;
  double tolerance_;
  Chords chords_;
};

}  // namespace

Chords chords_of(const Path& path, const Tree& tree, double reach, double tolerance) {
  return Flattener(path, tree, reach, tolerance).flatten();
}

}  // namespace kinescope
