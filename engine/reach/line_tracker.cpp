#include "engine/reach/line_tracker.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/dynamics/constants.hpp"
#include "kernels/dynamics/kinematics.hpp"
#include "kernels/runtime/formatted.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope {
namespace {

using Configuration = std::vector<double>;
using Knots = std::vector<Configuration>;

constexpr size_t fewest_spans = 32;
constexpr size_t most_spans = 512;
constexpr int most_knot_steps = 40;
constexpr std::array<double, 5> fourth_difference{1, -4, 6, -4, 1};

/// The self-motion of a redundant arm, and the first guess of any other.
struct Steering {
  bool heads_for_goal = true;
  double wariness = 0;  ///< Of the stops.
};

enum class Fault { none, out_of_reach, rough, past_stop };

/// The knots up to the first fault.
struct Pass {
  Knots knots;
  Fault fault = Fault::none;
  int coordinate = 0;  ///< The one that is past its stop.
};

bool is_on_line(const Miss& miss) { return miss.distance < 1e-8 && miss.angle < 1e-7; }

Subject without_stops(Subject subject, bool position_only) {
  for (Stops& stops : subject.reaching.stops) {
    if (stops.lower < stops.upper) stops = {};
  }
  subject.reaching.position_only = position_only;
  return subject;
}

Configuration weighted_sum(const Knots& knots, size_t first, std::span<const double> weights) {
  Configuration sum(knots[first].size());
  for (size_t i = 0; i < weights.size(); ++i) {
    for (size_t k = 0; k < sum.size(); ++k) sum[k] += weights[i] * knots[first + i][k];
  }
  return sum;
}

}  // namespace

class LineTracker::Line {
 public:
  Line(LineTracker& tracker, const Configuration& from, const Configuration& to)
      : tracker_(tracker), from_(from), to_(to), start_(end_at(from)), goal_(end_at(to)) {}

  Placement at(double share) const {
    return {glm::mat3_cast(glm::normalize(glm::slerp(start_.turn, goal_.turn, share))),
            glm::mix(start_.place, goal_.place, share)};
  }

  /// With as few knots as will do.
  Pass follow(const Steering& steering) {
    Pass pass = follow(steering, fewest_spans);
    for (size_t spans = 2 * fewest_spans;
         spans <= most_spans && pass.fault != Fault::none && pass.fault != Fault::past_stop;
         spans *= 2) {
      pass = follow(steering, spans);
    }
    return pass;
  }

  Pass follow(const Steering& steering, size_t spans) {
    Pass pass = march(steering, spans);
    if (pass.knots.size() < fourth_difference.size()) {
      pass.knots.resize(1);  // They are too few to tell a jump by.
      return pass;
    }
    const size_t smooth = smooth_knots(pass.knots, spans);
    if (smooth == pass.knots.size()) return pass;
    // Joints speed up without bound just before the edge of the workspace.
    const bool is_edge =
        pass.fault == Fault::out_of_reach && pass.knots.size() < smooth + spans / 16;
    pass.knots.resize(smooth);
    if (!is_edge) pass.fault = Fault::rough;
    return pass;
  }

 private:
  struct End {
    glm::dquat turn;
    glm::dvec3 place;
  };

  End end_at(const Configuration& q) const {
    const auto [rotation, translation] =
        constant_of(link_poses(tracker_.model_, {q.begin(), q.end()})[tracker_.chain_.frame]);
    return {glm::quat_cast(rotation), translation};
  }

  /// Each knot starts as an even share of the way from the last one to the goal, and is then put on
  /// the line by the shortest step. So the self-motion is smooth, and arrives.
  Pass march(const Steering& steering, size_t spans) {
    Pass pass{{from_}};
    for (size_t knot = 1; knot <= spans; ++knot) {
      Configuration q = guess_after(pass.knots.back(), steering, spans - knot, spans);
      const Miss miss = tracker_.refiner_.refine(at(1.0 * knot / spans), q, most_knot_steps);
      if (knot == spans && steering.heads_for_goal) {
        q = to_;
      } else if (!is_on_line(miss)) {
        // Just past a singularity the line is within reach again.
        const Placement beyond = at(std::min((knot + 2.0) / spans, 1.0));
        const bool is_back = is_on_line(tracker_.refiner_.refine(beyond, q, 4 * most_knot_steps));
        pass.fault = is_back ? Fault::rough : Fault::out_of_reach;
        break;
      }
      if (!keep_within_stops(q, pass.coordinate)) {
        pass.fault = Fault::past_stop;
        break;
      }
      pass.knots.push_back(std::move(q));
    }
    return pass;
  }

  Configuration guess_after(const Configuration& last, const Steering& steering, size_t spans_left,
                            size_t spans) const {
    Configuration q = last;
    for (size_t k = 0; k < q.size(); ++k) q[k] = std::lerp(last[k], to_[k], 1.0 / (spans_left + 1));
    for (const Link& link : tracker_.tree_.links) {
      if (!link.joint.has_quaternion()) continue;
      const int first = link.joint.quaternion_index();
      if (std::equal(&q[first], &q[first] + 4, &to_[first])) continue;
      const double length = std::sqrt(std::inner_product(&q[first], &q[first] + 4, &q[first], 0.0));
      for (int k = first; k < first + 4; ++k) q[k] /= length;
    }
    for (const int k : tracker_.chain_.positions) {
      if (!steering.heads_for_goal) q[k] = last[k];
    }
    for (const dynamics::Freedom& freedom : tracker_.chain_.freedoms) {
      const double half_range = (freedom.stops.upper - freedom.stops.lower) / 2;
      if (!std::isfinite(half_range)) continue;
      const double side = (last[freedom.position] - freedom.stops.lower) / half_range - 1;
      const double share_left = 1.0 * spans_left / spans;
      q[freedom.position] -=
          steering.wariness * std::pow(std::clamp(side, -1.0, 1.0), 7) * share_left / spans;
    }
    return q;
  }

  /// False if it is past one by more than rounding, and by more than either end of the line is.
  bool keep_within_stops(Configuration& q, int& culprit) const {
    for (const dynamics::Freedom& freedom : tracker_.chain_.freedoms) {
      const int k = freedom.position;
      if (k < 0) continue;
      const double kept = std::clamp(q[k], std::min({freedom.stops.lower, from_[k], to_[k]}),
                                     std::max({freedom.stops.upper, from_[k], to_[k]}));
      culprit = freedom.coordinate;
      if (std::abs(std::exchange(q[k], kept) - kept) > 1e-9) return false;
    }
    return true;
  }

  /// How many come before the first span that a cubic does not fit. A cubic through four knots
  /// strays further than a spline does.
  size_t smooth_knots(const Knots& knots, size_t spans) {
    static constexpr std::array<std::array<double, 4>, 3> middles{
        {{5 / 16.0, 15 / 16.0, -5 / 16.0, 1 / 16.0},
         {-1 / 16.0, 9 / 16.0, 9 / 16.0, -1 / 16.0},
         {1 / 16.0, -5 / 16.0, 15 / 16.0, 5 / 16.0}}};

    for (size_t span = 0; span + 1 < knots.size(); ++span) {
      const size_t first = std::clamp<size_t>(span, 1, knots.size() - 3) - 1;
      Configuration middle = weighted_sum(knots, first, middles[span - first]);
      const Miss miss = tracker_.refiner_.refine(at((span + 0.5) / spans), middle, 0);
      // At a singularity joints can jump, and the frame stay on its line.
      const Configuration bend =
          weighted_sum(knots, std::min(first, knots.size() - 5), fourth_difference);
      if (miss.distance > 0.8e-5 || miss.angle > 1e-4 ||
          std::ranges::any_of(bend, [](double x) { return std::abs(x) > 0.01; })) {
        return span + 1;
      }
    }
    return knots.size();
  }

  LineTracker& tracker_;
  const Configuration& from_;
  const Configuration& to_;
  End start_;
  End goal_;
};

LineTracker::LineTracker(const Subject& subject, bool position_only)
    : tree_(subject.tree),
      chain_(subject),
      model_(dynamics::constant_model(tree_)),
      refiner_(without_stops(subject, position_only)) {
  if (position_only) chain_.directions = 3;
}

Reach::Track LineTracker::track(const Configuration& from, Configuration to) {
  dynamics::align_quaternions(tree_, from, to);
  Line line(*this, from, to);
  Pass direct = line.follow({});
  if (direct.fault == Fault::none) return {std::move(direct.knots)};
  if (direct.fault == Fault::past_stop && chain_.freedoms.size() > chain_.directions) {
    for (const double wariness : {8, 64}) {
      Pass wary = line.follow({.wariness = wariness});
      if (wary.fault == Fault::none) return {std::move(wary.knots)};
    }
  }

  // The finest knots find the place. Heading for another posture would end in a jump, and so pass
  // for a singularity.
  Pass pass = line.follow({.heads_for_goal = false}, most_spans);
  if (direct.fault == Fault::past_stop) {
    direct = line.follow({}, most_spans);
    if (direct.fault == Fault::none) return {std::move(direct.knots)};
    if (direct.fault == Fault::past_stop &&
        (pass.fault == Fault::none || pass.knots.size() < direct.knots.size())) {
      pass = std::move(direct);
    }
  }
  std::string cause = pass.fault == Fault::none    ? "ends in another posture than the next pose's"
                      : pass.fault == Fault::rough ? "crosses a singularity"
                                                   : "leaves the workspace";
  for (const int link : tree_.independent_joints()) {
    const Joint& joint = tree_.links[link].joint;
    if (pass.fault == Fault::past_stop && joint.v_index == pass.coordinate)
      cause = formatted("takes {} past its limit", joint.name);
  }
  const double share = (pass.knots.size() - 1.0) / most_spans;
  return {std::move(pass.knots), {{share, line.at(share).translation, std::move(cause)}}};
}

}  // namespace kinescope
