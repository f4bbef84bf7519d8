#include "engine/formats/complete_log.hpp"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/formats/differences.hpp"
#include "engine/formats/noise.hpp"
#include "engine/io/text.hpp"
#include "kernels/trajectory/tangent.hpp"

namespace kinescope::formats {
namespace {

/// What is rougher than these is no sensor's noise.
constexpr double most_position_noise = 0.02;
constexpr double most_velocity_noise = 0.5;
constexpr const char* derived_accelerations = "Accelerations are derived for";

bool is_whole(const Column& column) {
  return !column.empty() && std::ranges::none_of(column, [](double x) { return std::isnan(x); });
}

double spread_of(const Column& column) {
  const auto extreme = [&](double (*choose)(double, double)) {
    return std::accumulate(column.begin(), column.end(), double{NAN}, choose);
  };
  return extreme(std::fmax) - extreme(std::fmin);
}

/// An angle that was logged within one turn jumps as it passes the end. Returns whether it did.
bool unwrap(Column& angle, const Column& rate) {
  if (spread_of(angle) > 1.001 * glm::two_pi<double>()) return false;
  bool has_jumped = false;
  double turns = 0;
  double before = NAN;
  for (size_t row = 0; row < angle.size(); ++row) {
    if (std::isnan(angle[row])) continue;
    const double step = angle[row] - before;
    before = angle[row];
    // A long step is real if the logged velocity does not speak against it.
    if (std::abs(step) > glm::pi<double>() && (rate.empty() || !(rate[row] * step >= 0))) {
      turns -= std::copysign(1, step);
      has_jumped = true;
    }
    angle[row] += turns * glm::two_pi<double>();
  }
  return has_jumped;
}

class Completer {
 public:
  Completer(Readings readings, const Robot& robot) : in_(std::move(readings)), robot_(robot) {}

  Log complete() {
    check_extent();
    for (const long double time : in_.time) elapsed_.push_back(time - in_.time[0]);
    Log log{.path = std::filesystem::absolute(in_.path).lexically_normal(),
            .time = {in_.time.begin(), in_.time.end()}};
    for (const int link : robot_.tree.independent_joints()) {
      if (complete_joint(link)) log.joints.push_back(link);
    }
    const std::vector<double> still(robot_.tree.velocity_count);
    log.q = take_rows(position, robot_.home);
    log.v = take_rows(velocity, still);
    log.a = take_rows(acceleration, still);
    if (!in_.columns[effort].empty())
      log.effort = take_rows(effort, std::vector<double>(still.size(), NAN));
    log.notes = notes();
    log.noise = std::move(noise_);
    return log;
  }

 private:
  void check_extent() const {
    const Tree& tree = robot_.tree;
    if (in_.columns[position].empty() && !(in_.time.empty() && in_.unknown.empty())) {
      throw Error("{}: it gives the position of none of {}'s joints: {}.{}", in_.path.string(),
                  robot_.name, join(joint_names(tree, tree.independent_joints())),
                  in_.unknown.empty() ? "" : formatted(" It has {:.200}.", join(in_.unknown)));
    }
    if (in_.time.size() < 2) {
      throw Error("{}: it has {}, and a motion needs two or more.", in_.path.string(),
                  in_.time.empty() ? "no samples" : "one sample");
    }
  }

  /// False if the file lacks it.
  bool complete_joint(const int& link) {
    const Joint& joint = robot_.tree.links[link].joint;
    const std::vector<Coordinate> coordinates = position_coordinates(robot_.tree, {&link, 1});
    const auto is_logged = [&](const Coordinate& one) {
      return in_.columns[position].contains(one.index);
    };
    if (std::ranges::none_of(coordinates, is_logged)) {
      for (int k = joint.v_index; k < joint.v_index + joint.velocity_count(); ++k) {
        for (const Field field : {velocity, acceleration}) in_.columns[field].erase(k);
      }
      absent_.push_back(joint.name);
      return false;
    }
    for (const Coordinate& coordinate : coordinates) {
      if (!is_logged(coordinate)) {
        throw Error("{}: it lacks the position of {}. Give all of {}'s, or none.",
                    in_.path.string(), coordinate.name, joint.name);
      }
      in_.require_whole(in_.columns[position][coordinate.index], coordinate, position);
    }
    if (!is_whole(column(position, joint))) filled_.push_back(joint.name);
    if (joint.type == JointType::continuous || joint.type == JointType::planar) {
      const int last = joint.velocity_count() - 1;
      if (unwrap(column(position, joint, last), column(velocity, joint, last)))
        unwrapped_.push_back(joint.name);
    }
    if (joint.type == JointType::revolute) look_for_degrees(joint);
    joint.velocity_count() == 1 ? derive_plain(joint) : derive_compound(joint);
    return true;
  }

  Column& column(Field field, const Joint& joint, int k = 0) {
    return in_.columns[field][(field == position ? joint.q_index : joint.v_index) + k];
  }

  void look_for_degrees(const Joint& joint) {
    const Limits& limits = robot_.limits[joint.v_index];
    const auto is_far = [&](double angle) {
      return angle > limits.upper + glm::two_pi<double>() ||
             angle < limits.lower - glm::two_pi<double>();
    };
    if (std::ranges::any_of(column(position, joint), is_far)) far_.push_back(joint.name);
  }

  /// Takes what `derived()` gives wherever the file has no number.
  void mend(Field field, const Joint& joint, int k, const std::function<Rates()>& derived) {
    Column& logged = column(field, joint, k);
    if (is_whole(logged)) return;
    if (std::ranges::count(derived_[field], joint.name) == 0 && (logged.empty() || !in_.is_sparse))
      derived_[field].push_back(joint.name);
    auto [mended, noise, is_smoothed] = derived();
    LogNoise& own = noise_[joint.v_index + k];
    (field == velocity ? own.velocity : own.acceleration) = noise;
    if (is_smoothed && std::ranges::count(smoothed_, joint.name) == 0)
      smoothed_.push_back(joint.name);
    for (size_t row = 0; row < logged.size(); ++row) {
      if (!std::isnan(logged[row])) mended[row] = logged[row];
    }
    logged = std::move(mended);
  }

  /// Logged velocities give less noisy accelerations than positions do.
  void mend_rates(const Joint& joint, int k, const std::function<Rates(int order)>& of_position) {
    const bool has_velocity = !column(velocity, joint, k).empty();
    mend(velocity, joint, k, [&] { return of_position(1); });
    mend(acceleration, joint, k, [&] {
      if (!has_velocity) return of_position(2);
      const Column& speed = column(velocity, joint, k);
      return quiet_derivative(elapsed_, speed, 1, noise_of(elapsed_, speed, most_velocity_noise));
    });
  }

  void derive_plain(const Joint& joint) {
    const Column& q = column(position, joint);
    const double noise = noise_[joint.v_index].position =
        noise_of(elapsed_, q, most_position_noise);
    mend_rates(joint, 0, [&](int order) { return quiet_derivative(elapsed_, q, order, noise); });
    // Filling comes last, as straight lines would put spikes in the rates.
    for (const Field field : {position, velocity, acceleration})
      fill_gaps(elapsed_, column(field, joint));
  }

  void derive_compound(const Joint& joint) {
    Tree alone{.links = {{.joint = joint}}};
    alone.number_coordinates();
    std::vector<Column*> q;
    for (int k = 0; k < joint.position_count(); ++k)
      fill_gaps(elapsed_, *q.emplace_back(&column(position, joint, k)));
    if (joint.has_quaternion()) mend_quaternions(alone, q);

    std::array<std::vector<Rates>, 2> rates;
    for (int k = 0; k < joint.velocity_count(); ++k) {
      mend_rates(joint, k, [&](int order) {
        if (rates[0].empty()) rates = tangent_rates(alone, q);
        return rates[order - 1][k];
      });
    }
  }

  /// To unit length, and each with the sign that is nearer the one before.
  void mend_quaternions(const Tree& alone, std::span<Column*> columns) const {
    std::vector<double> before(columns.size());
    std::vector<double> q = before;
    for (size_t row = 0; row < elapsed_.size(); ++row, std::swap(before, q)) {
      for (size_t k = 0; k < q.size(); ++k) q[k] = (*columns[k])[row];
      const auto parts = std::span(q).last(4);
      const double length = std::hypot(std::hypot(parts[0], parts[1], parts[2]), parts[3]);
      if (std::abs(length - 1) > 0.1) {
        throw Error("{}: the quaternion of {} has length {:.3g}. Give a unit one, as x, y, z, w.",
                    in_.place(row), alone.links[0].joint.name, length);
      }
      // One that is off only by rounding keeps its bits.
      for (double& part : parts) part /= std::abs(length - 1) > 1e-12 ? length : 1;
      dynamics::align_quaternions(alone, before, q);
      for (size_t k = 0; k < q.size(); ++k) (*columns[k])[row] = q[k];
    }
  }

  /// The columns of v, and those of a.
  std::array<std::vector<Rates>, 2> tangent_rates(const Tree& alone,
                                                  std::span<Column*> columns) const {
    std::array<std::vector<Rates>, 2> slopes;
    std::array<std::vector<Rates>, 2> rates;
    for (const int order : {1, 2}) {
      // Each coordinate may have any column's noise, and an angle has twice its quaternion's.
      Rates blank{Column(elapsed_.size())};
      for (const Column* column : columns) {
        const Rates& own = slopes[order - 1].emplace_back(quiet_derivative(
            elapsed_, *column, order, noise_of(elapsed_, *column, most_position_noise)));
        blank.noise = std::max(blank.noise, 2 * own.noise);
        blank.is_smoothed |= own.is_smoothed;
      }
      rates[order - 1].assign(alone.velocity_count, blank);
    }
    const dynamics::Tangents tangents(alone);
    std::array<double, 7> q{}, dq{}, ddq{}, v{}, a{};
    for (size_t row = 0; row < elapsed_.size(); ++row) {
      for (size_t k = 0; k < columns.size(); ++k) {
        q[k] = (*columns[k])[row];
        dq[k] = slopes[0][k].values[row];
        ddq[k] = slopes[1][k].values[row];
      }
      tangents.convert(q, dq, ddq, v, a);
      for (int k = 0; k < alone.velocity_count; ++k) {
        rates[0][k].values[row] = v[k];
        rates[1][k].values[row] = a[k];
      }
    }
    return rates;
  }

  /// `row` has the values of what is not logged.
  std::vector<double> take_rows(Field field, std::vector<double> row) {
    const std::map<int, Column> columns = std::move(in_.columns[field]);
    std::vector<double> rows;
    rows.reserve(elapsed_.size() * row.size());
    for (size_t sample = 0; sample < elapsed_.size(); ++sample) {
      for (const auto& [index, values] : columns) row[index] = values[sample];
      rows.insert(rows.end(), row.begin(), row.end());
    }
    return rows;
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> all = in_.notes;
    const auto note = [&](const char* text, const std::vector<std::string>& names) {
      constexpr size_t most = 12;
      if (names.empty()) return;
      const auto shown = std::span(names).first(std::min(names.size(), most));
      all.push_back(
          formatted("{}: {}{}.", text, join(shown),
                    names.size() > most ? formatted(" and {} more", names.size() - most) : ""));
    };
    note("These are not the robot's joints, and are ignored", in_.unknown);
    note("The file has no position for these, so they stay at home", absent_);
    note("Gaps are filled with straight lines for", filled_);
    note("Jumps of more than half a turn are taken for wrapped angles in", unwrapped_);
    note("Angles are read as radians, but look like degrees for", far_);
    note("Velocities are derived for", derived_[velocity]);
    note(derived_accelerations, derived_[acceleration]);
    note("Derived rates are smoothed, which lowers brief peaks, for the noise in", smoothed_);
    return all;
  }

  Readings in_;
  const Robot& robot_;
  std::vector<double> elapsed_;                                 ///< From the first sample.
  std::vector<std::string> absent_, filled_, unwrapped_, far_;  ///< Joints' names, for the notes.
  std::vector<std::string> smoothed_;
  std::vector<LogNoise> noise_ = std::vector<LogNoise>(robot_.tree.velocity_count);
  std::array<std::vector<std::string>, 4> derived_;  ///< The same, by field.
};

}  // namespace

Log complete_log(Readings readings, const Robot& robot) {
  return Completer(std::move(readings), robot).complete();
}

bool has_own_accelerations(const Log& log) {
  return std::ranges::none_of(
      log.notes, [](const std::string& note) { return note.starts_with(derived_accelerations); });
}

}  // namespace kinescope::formats
