#include "engine/identification/identification.hpp"

#include <algorithm>
#include <cmath>

#include "engine/identification/estimates.hpp"
#include "engine/identification/judgement.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/tool_setup.hpp"
#include "engine/motion/workspace_edits.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using namespace identification;

// A simulator's steps, or torques that are a part of a row late, make smooth errors of these shares
// of the torques. The model is changed only if the worst cannot be the cause.
constexpr double usual_bias = 1e-3;
constexpr double worst_bias = 0.02;
/// A payload has few unknowns, so it can afford more doubt than links can.
constexpr double payload_bias = 5e-3;

/// How many of these in a row say as much as one independent one.
double redundancy_of(std::span<const double> errors) {
  const auto product = [&](size_t lag) {
    return std::inner_product(errors.begin() + lag, errors.end(), errors.begin(), 0.0);
  };
  constexpr size_t longest = 100;
  const double square = product(0);
  double redundancy = 1;
  for (size_t lag = 1; lag < std::min(errors.size() / 4, longest); ++lag) {
    const double correlation = product(lag) / square;
    if (!(correlation > 1 / std::sqrt(errors.size()))) break;
    redundancy += 2 * correlation;
  }
  // Beyond this, a poor first fit would discredit the whole log.
  return std::min(redundancy, errors.size() / 16.0);
}

/// A payload that is within a millimetre of the tool's origin, and has next to no size, is a point.
bool is_point(std::span<const double> payload) {
  const double mass = payload[0];
  return std::hypot(payload[1], payload[2], payload[3]) < 1e-3 * mass &&
         pseudo_inertia(payload).trace() - mass < 1e-4 * mass;
}

class Identifying {
 public:
  Identifying(const Workspace& workspace, const IdentifyOptions& options,
              const ComputeOptions& compute, std::function<void(double)> report_progress)
      : workspace_(workspace),
        tree_(workspace.tree()),
        compute_(compute),
        report_progress_(std::move(report_progress)),
        evidence_(workspace,
                  cells_of(tree_, *workspace.log, options.cutoff, CpuWorkers(compute.threads))),
        kernels_(workspace, compute.config(Device::cpu)),
        found_{.options = options, .cutoff = evidence_.cells.cutoff} {}

  Identification run() {
    check_evidence();
    const std::vector<double> before = torques(workspace_.setup);
    check_base(before);
    const bool is_payload = found_.options.payload_only;
    std::optional<Unknowns> unknowns(std::in_place, workspace_, evidence_, is_payload, true);
    const double width = body_size * bodies_of(tree_).size();
    found_.device = compute_.device_for_one_job(
        width * (10.0 * evidence_.cells.v.size() + width * evidence_.used.size()));
    Squarer squarer(tree_, compute_.config(found_.device));

    // The first fit's errors show which equations are wild, and how alike neighbours are.
    gather(squarer, quarter(0));
    weigh(*unknowns, squarer, usual_bias);
    adopt(*unknowns,
          fit_validly(*unknowns, fit_, free_unknowns(*unknowns, fit_, {}), true, quarter(1)));
    if (study_errors()) gather(squarer, quarter(2));
    weigh(*unknowns, squarer, worst_bias);
    const Account account = simplest_account(*unknowns, fit_, found_.options.rotors);
    // Rotors that are not there would blur the inertias.
    weigh(unknowns.emplace(workspace_, evidence_, is_payload, account.rotors), squarer,
          is_payload ? payload_bias : usual_bias);
    adopt(*unknowns, values_of(account, *unknowns, squarer));
    if (!predicts_better_than(before)) adopt(*unknowns, unknowns->model_values());

    list_estimates(*unknowns, squarer.of_any_motion(evidence_), fit_, values_, found_);
    found_.setup = unknowns->setup_with(values_);
    compare(*unknowns, before);
    judge({workspace_, evidence_, *unknowns, account, joints_, fit_, values_}, found_);
    return std::move(found_);
  }

 private:
  size_t freedoms() const { return evidence_.cells.freedoms; }
  std::vector<Coordinate> coordinates() const {
    return velocity_coordinates(tree_, tree_.independent_joints());
  }

  void check_evidence() {
    if (evidence_.windows() < 4)
      refuse_as_too_still(*workspace_.log, ", as it is too short or too broken by gaps");
    if (std::ranges::count(evidence_.moves, true) == 0)
      refuse_as_too_still(*workspace_.log, ": no joint moves");
    std::vector<std::string> unused;
    for (const int link : workspace_.log->joints) {
      const Joint& joint = tree_.links[link].joint;
      if (joint.type != JointType::floating && evidence_.count_of(joint.v_index) == 0)
        unused.push_back(joint.name);
    }
    if (std::ranges::count(evidence_.used, 1) == 0)
      refuse_as_too_still(*workspace_.log, " while torques are logged");
    if (evidence_.cells.cutoff == 0)
      found_.notes.emplace_back(
          "Its rows are fitted with no filter, so noise in its rates shrinks the inertias. Log at "
          "100 Hz or more.");
    if (!unused.empty()) {
      found_.notes.push_back(
          formatted("These joints' torques are not used, as they are missing or all zero, or the "
                    "joint is still: {}.",
                    join(unused)));
    }
  }

  /// A base that is said to be free, and does not fall, stands on something.
  void check_base(const std::vector<double>& model_torques) {
    for (const Link& link : tree_.links) {
      if (link.joint.type != JointType::floating) continue;
      const size_t k = link.joint.v_index;
      double mass = 0;
      for (const Body& body : bodies_of(tree_)) mass += body.pseudo(tree_)(3, 3);
      const std::vector<double> forces =
          evidence_.cells.filtered(model_torques, evidence_.cells.window.hop);
      size_t borne = 0;
      for (size_t i = k; i < forces.size(); i += freedoms())
        borne += std::hypot(forces[i], forces[i + 1], forces[i + 2]) > 5 * mass ? 1 : 0;
      if (evidence_.is_silent[k + 2] && borne > evidence_.windows() / 10) {
        refuse(*workspace_.log,
               formatted(
                   "it gives {} no force, yet the robot does not fall, so it stands on something. "
                   "Contacts are not modelled: log it while it hangs by its base, and leave out "
                   "the base's efforts.",
                   link.joint.name));
      }
      found_.notes.emplace_back(
          "The robot is taken to hang by its base, with nothing else touching it.");
    }
  }

  /// In each cell.
  std::vector<double> torques(const Setup& setup) {
    Workspace changed = workspace_;
    changed.setup = setup;
    kernels_.apply_setup(changed);
    const Cells& cells = evidence_.cells;
    std::vector<double> tau = kernels_.torques(cells.q, cells.v, cells.a);
    add_losses(kernels_.tree(), cells.v, evidence_.directions, tau);
    return tau;
  }

  Reporter quarter(int which) const {
    return [this, which](double share) {
      if (report_progress_) report_progress_((which + share) / 4);
    };
  }

  void gather(Squarer& squarer, const Reporter& progress) {
    squares_ = squarer.of_log(evidence_, progress);
    noise_ = squarer.of_noise(evidence_);
  }

  void weigh(const Unknowns& unknowns, const Squarer& squarer, double bias) {
    const Cells& cells = evidence_.cells;
    // Differences of even exact positions have small errors, which are not random.
    const double finest = cells.has_logged_rates ? 1e-6 : 3e-4;

    // Windows that overlap by half have a sixth of white noise in common.
    const double overlap = cells.cutoff > 0 ? 4.0 / 3 : 1;
    joints_.clear();
    for (size_t k = 0; k < freedoms(); ++k) {
      if (evidence_.count_of(k) == 0) continue;
      const double noise = cells.noise[k].effort;
      const double usual = evidence_.usual(k).torque;
      joints_.push_back({.coordinate = k,
                         .count = evidence_.count_of(k),
                         .squares = unknowns.reduce(squares_[k], k),
                         .noise = unknowns.reduce(noise_[k], k),
                         .torque_variance = noise * noise,
                         .least_variance = std::pow(std::max(noise, finest * usual + 1e-12), 2),
                         .most_bias = cells.has_logged_rates ? 0 : bias * usual,
                         .redundancy = std::max(overlap, redundancies_[k])});
    }
    fit_ = fit_linearly(unknowns, joints_, squarer.stream());
    if (fit_.rank == 0) refuse_as_too_still(*workspace_.log, " to determine any parameter");
  }

  std::vector<double> values_of(Account account, const Unknowns& unknowns,
                                const Squarer& squarer) const {
    // Offsets that are not there would blur the bodies. The deviations still allow for them, as a
    // short log can hide them.
    const LinearFit fit =
        account.offsets || !account.bodies
            ? fit_
            : fit_linearly(unknowns, without_offsets(unknowns, joints_), squarer.stream());
    std::vector<double> values =
        fit_validly(unknowns, fit, free_unknowns(unknowns, fit, account), false, quarter(3));
    if (!unknowns.is_payload() || !account.bodies || !is_point(values)) return values;
    account.bodies = false;
    return values_of(account, unknowns, squarer);
  }

  void adopt(const Unknowns& unknowns, std::vector<double> values) {
    values_ = std::move(values);
    after_ = torques(unknowns.setup_with(values_));
    for (size_t k = 0; k < unknowns.size(); ++k) {
      if (!unknowns[k].is_offset()) continue;
      for (size_t i = unknowns[k].coordinate; i < after_.size(); i += freedoms())
        after_[i] += values_[k];
    }
  }

  /// Of the equations of a coordinate that are used.
  std::vector<double> errors_of(const std::vector<double>& tau, size_t k) const {
    const Cells& cells = evidence_.cells;
    std::vector<double> errors;
    for (size_t window = 0; window < evidence_.windows(); ++window) {
      const size_t place = window * freedoms() + k;
      if (evidence_.used[place] > 0)
        errors.push_back(evidence_.extras[place * extra_count + torque] -
                         cells.filtered(tau, window * cells.window.hop, k));
    }
    return errors;
  }

  double rms_error(const std::vector<double>& tau, size_t k) const {
    const std::vector<double> errors = errors_of(tau, k);
    return std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) /
                     errors.size());
  }

  /// Each joint counts alike.
  bool predicts_better_than(const std::vector<double>& before) const {
    double gain = 0;
    for (const JointEquations& joint : joints_) {
      const double least = std::sqrt(joint.least_variance);
      gain += std::log((least + rms_error(before, joint.coordinate)) /
                       (least + rms_error(after_, joint.coordinate)));
    }
    return gain > 0;
  }

  /// True if it has left some equations out, such as those of a knock or of a glitch.
  bool study_errors() {
    size_t wild = 0;
    for (const JointEquations& joint : joints_) {
      const size_t k = joint.coordinate;
      std::vector<double> errors = errors_of(after_, k);
      const double most = std::max(8 * robust_deviation(errors), 1e-2 * evidence_.usual(k).torque);
      for (size_t place = k, next = 0; place < evidence_.used.size(); place += freedoms()) {
        if (evidence_.used[place] > 0 && std::abs(errors[next++]) > most) evidence_.used[place] = 0;
      }
      wild += std::erase_if(errors, [&](double error) { return std::abs(error) > most; });
      redundancies_[k] = redundancy_of(errors);
    }
    if (wild > 0) {
      found_.notes.push_back(formatted("Torques that are far from the rest are left out: {} of {}.",
                                       wild, wild + std::ranges::count(evidence_.used, 1)));
    }
    return wild > 0;
  }

  void compare(const Unknowns& unknowns, const std::vector<double>& before) {
    const Cells& cells = evidence_.cells;
    for (const Coordinate& coordinate : coordinates()) {
      const int k = coordinate.index;
      if (evidence_.count_of(k) == 0) continue;
      size_t offset = 0;
      while (!unknowns[offset].is_offset() || unknowns[offset].coordinate != k) ++offset;
      found_.joints.push_back({coordinate, evidence_.usual(k).torque, rms_error(before, k),
                               rms_error(after_, k), found_.parameters[offset]});
    }
    constexpr size_t most_points = 20'000;
    const size_t stride = 1 + std::min(cells.size() / most_points, cells.window.hop - 1);
    TorqueTraces& traces = found_.traces;
    traces = {{},
              cells.filtered(cells.effort, stride),
              cells.filtered(before, stride),
              cells.filtered(after_, stride)};
    for (size_t i = 0; i < traces.after.size() / freedoms(); ++i)
      traces.time.push_back(cells.time[i * stride + cells.window.weights.size() / 2]);
  }

  const Workspace& workspace_;
  Tree tree_;
  const ComputeOptions& compute_;
  std::function<void(double)> report_progress_;
  Evidence evidence_;
  MotionKernels kernels_;
  Identification found_;

  std::vector<Dense> squares_, noise_;  ///< By coordinate.
  std::vector<JointEquations> joints_;
  std::vector<double> redundancies_ = std::vector<double>(freedoms());
  LinearFit fit_;
  std::vector<double> values_;
  std::vector<double> after_;  ///< The torques with those.
};

void check_request(const Workspace& workspace, const IdentifyOptions& options) {
  const Robot& robot = *workspace.robot;
  refuse_wrench(workspace, "Identification");
  const size_t joints = std::max<size_t>(bodies_of(robot.tree).size(), robot.tree.velocity_count);
  if (joints > most_identified_joints)
    throw Error("{} has {} joints, and {} can be identified at most. Fix some in its URDF.",
                robot.name, joints, most_identified_joints);
  if (options.payload_only && !robot.has_inertia)
    throw Error(
        "{} has no inertias, so a payload cannot be told from it. Identify the whole robot first.",
        robot.name);
  if (std::ranges::none_of(workspace.log->effort,
                           [](double effort) { return std::abs(effort) > 0; }))
    refuse(
        *workspace.log,
        "it has no torques, or only zeros. Give each joint's as NAME/effort in a CSV file, or as "
        "tau in an .npz.");
}

}  // namespace

Identification identify(const Workspace& workspace, const IdentifyOptions& options,
                        const ComputeOptions& compute,
                        const std::function<void(double)>& report_progress) {
  const profiler::Range range(profiler::Domain::work, "identify");
  if (!workspace.log)
    throw Error("There is no log to identify {} from. Open one.", workspace.robot->name);
  check_request(workspace, options);
  if (options.payload_only && workspace.setup.payload_centre != glm::dvec3(0)) {
    Workspace centred = workspace;  // The centre is among what is sought.
    centred.setup.payload_centre = {0, 0, 0};
    return identify(centred, options, compute, report_progress);
  }
  try {
    return Identifying(workspace, options, compute, report_progress).run();
  } catch (const Refusal&) {
    if (!options.cutoff) throw;
  }
  // Either this is refused too, for the log's own fault, or the cutoff was at fault.
  const double suited =
      identify(workspace, {options.payload_only, options.rotors}, compute, report_progress).cutoff;
  refuse(*workspace.log,
         formatted(
             "a cutoff of {:g} Hz {}. Give none, and it is {:.2g} Hz, which suits this log.",
             *options.cutoff,
             *options.cutoff < suited ? "filters out its motion" : "lets in too much of its noise",
             suited));
}

void apply(const Identification& found, Workspace& workspace) {
  workspace.setup = found.setup;
  set_link_inertials(workspace, found.setup.link_inertials);
}

}  // namespace kinescope
