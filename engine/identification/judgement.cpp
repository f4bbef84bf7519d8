#include "engine/identification/judgement.hpp"

#include <algorithm>
#include <cmath>

#include "engine/io/text.hpp"
#include "engine/robot/inertia_check.hpp"

namespace kinescope::identification {
namespace {

constexpr std::string_view more_motion =
    "Log for longer, with each joint going back and forth at its own changing pace.";
constexpr std::string_view likely_mistakes =
    "Check the efforts' signs and units, the mounting and gravity, and that nothing touched the "
    "robot.";

class Judge : Fitted {
 public:
  Judge(const Fitted& fitted, Identification& found) : Fitted(fitted), found_(found) {}

  void run() {
    judge_errors();
    if (!account.bodies && !unknowns.is_payload())
      found_.notes.emplace_back(
          "The log does not show the links' inertias to be wrong, so they are kept.");
    if (account.rotors) note_rotors();
    unknowns.is_payload() ? judge_payload() : judge_robot();
  }

 private:
  [[noreturn]] void refuse_as_vague(std::string_view cause) const {
    if (!is_misfit_) refuse_as_too_still(*workspace.log, cause);
    refuse(*workspace.log,
           formatted("its torques fit too poorly{}. {}", cause, found_.warnings.front()));
  }

  void note_rotors() {
    std::vector<std::string> rotors;
    for (size_t k = 0; k < unknowns.size(); ++k) {
      if (unknowns[k].extra == acceleration && !fit.leaves_open(k))
        rotors.push_back(
            formatted("{}={:.3g}", tree_.links[unknowns[k].link].joint.name, values[k]));
    }
    found_.notes.push_back(
        formatted("The fit allows for these rotor inertias: {}.", join(rotors, {}, ",")));
  }

  /// The centre is the first moments over the mass.
  glm::dvec3 centre_deviation(const Inertial& payload) const {
    glm::dvec3 deviation{};
    for (int axis = 0; axis < 3; ++axis) {
      Dense slope{unknowns.size()};
      slope(0) = -payload.centre[axis] * unknowns[0].scale;
      slope(1 + axis) = unknowns[1 + axis].scale;
      deviation[axis] = std::sqrt(dot(slope, fit.covariance * slope));
    }
    return deviation / std::max(payload.mass, found_.parameters[0].deviation);
  }

  bool shows_other_friction() const {
    for (size_t k = 0; k < unknowns.size(); ++k) {
      const Estimate& estimate = found_.parameters[k];
      if ((unknowns[k].extra == speed || unknowns[k].extra == direction) &&
          std::abs(estimate.value - estimate.model) > 5 * estimate.deviation)
        return true;
    }
    return false;
  }

  void judge_payload() {
    const Estimate& mass = found_.parameters[0];
    if (mass.deviation > std::max(0.2 * mass.value, 0.02 * unknowns[0].scale))
      refuse_as_vague(formatted(" to weigh the payload, which it gives as {}", amount_text(mass)));
    if (2 * mass.deviation > 0.01 * std::max(mass.value, 0.2 * unknowns[0].scale)) {
      found_.warnings.push_back(
          formatted("The payload could be off by {:.2g} kg, which is two deviations.{}",
                    2 * mass.deviation, is_misfit_ ? "" : formatted(" {}", more_motion)));
    }
    found_.payload = inertial_of(pseudo_inertia(values));
    found_.centre_deviation = centre_deviation(*found_.payload);
    Setup& setup = found_.setup;
    if (setup.link_inertials != workspace.setup.link_inertials) {
      found_.notes.push_back(formatted(
          "The payload has a size or is off the tool's origin, so it is made a part of {}.",
          tree_.links[setup.tool].name));
    }
    if (shows_other_friction())
      found_.notes.emplace_back(
          "The joints' friction is not the model's. The fit allows for that, and only the payload "
          "is kept.");
    setup.joint_losses = workspace.setup.joint_losses;
    setup.rotor_inertias = workspace.setup.rotor_inertias;
  }

  void judge_robot() {
    const size_t all = found_.base_parameters.size();
    const size_t open = all - found_.determined_count;
    // A robot that only trembles still shows its friction, and its weight in one pose.
    double inertial = 0;
    for (size_t k = 0; k < unknowns.body_count() * body_size; ++k)
      inertial += 1 - fit.covariance(k, k);
    if (inertial < 0.2 * found_.inertial_count)
      refuse_as_vague(
          formatted(": it determines {} of {} combinations of parameters", all - open, all));
    if (open > 0) {
      found_.warnings.push_back(
          is_misfit_
              ? formatted("That leaves {} of the {} base parameters undetermined, and they keep "
                          "the model's values.",
                          open, all)
              : formatted(
                    "The log has too little motion to determine {} of the {} base parameters, "
                    "which keep the model's values. {}",
                    open, all, more_motion));
    }
    std::vector<std::string> impossible;
    for (const Link& link : tree_.links) {
      if (!is_possible(link.inertial.inertia)) impossible.push_back(link.name);
    }
    if (!impossible.empty())
      found_.notes.push_back(
          formatted("The impossible inertias of these links are mended: {}.", join(impossible)));
    if (workspace.setup.payload > 0) {
      found_.notes.push_back(formatted(
          "The payload of {:g} kg is taken as carried in the log, and as no part of the links.",
          workspace.setup.payload));
    }
  }

  /// As a share of the torques.
  double unexplained() const {
    double errors = 0;
    double torques = 0;
    for (const JointFit& joint : found_.joints) {
      errors += joint.after * joint.after;
      torques += joint.torque * joint.torque;
    }
    return std::sqrt(errors / torques);
  }

  void judge_errors() {
    const double share = unexplained();
    if (!(share < 1.0 / 3)) {
      refuse(*workspace.log,
             formatted("no {} explains its torques: the best is {:.0f}% off. {}",
                       found_.options.payload_only ? "payload" : "real robot of this shape",
                       100 * share, likely_mistakes));
    }
    // A strong joint must not hide a weak one, whose torque may also be mostly noise.
    const double negligible = 1e-3 * evidence.strongest_torque();
    std::vector<std::string> misfits;
    for (const JointFit& joint : found_.joints) {
      const double noise =
          std::sqrt(std::ranges::find(joints, static_cast<size_t>(joint.coordinate.index),
                                      &JointEquations::coordinate)
                        ->noise_variance(fit.change));
      if (joint.after > std::max({0.1 * joint.torque, 3 * noise, negligible}))
        misfits.push_back(
            formatted("{} by {:.0f}%", joint.coordinate.name, 100 * joint.after / joint.torque));
    }
    is_misfit_ = !misfits.empty();
    if (is_misfit_)
      found_.warnings.push_back(
          formatted("The fit is still off the torques of {}. {}", join(misfits), likely_mistakes));
  }

  Tree tree_ = workspace.tree();
  Identification& found_;
  bool is_misfit_ = false;  ///< Some joint's errors are large, and are not noise.
};

}  // namespace

void refuse(const Log& log, std::string_view cause) {
  throw Refusal("{}: {}", log.path.empty() ? "The log" : log.path.string(), cause);
}

void refuse_as_too_still(const Log& log, std::string_view cause) {
  refuse(log, formatted("it has too little motion{}. {}", cause, more_motion));
}

void judge(const Fitted& fitted, Identification& found) { Judge(fitted, found).run(); }

}  // namespace kinescope::identification
