#include "engine/control/optimal_control.hpp"

#include "engine/control/appraisal.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/export.hpp"
#include "kernels/control/ilqr.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

using control::Standing;
using control::Status;

/// One guess's knots wait on each other, which suits a CPU. A GPU pays for its start with many.
Device device_for(const ControlProblem& problem, const ComputeOptions& compute) {
  const ControlSetup& setup = problem.workspace.control;
  const double n = problem.task.tree.velocity_count;
  constexpr double usual_iterations = 20;
  const double operations = (setup.second_order ? 200 : 60) * n * n * n + 4000 * n;
  return compute.device_for_one_job(
      setup.guesses < 64 ? 0 : usual_iterations * setup.guesses * *setup.steps * operations);
}

/// One that has converged is worth a little more.
size_t best_of(std::span<const Standing> standings) {
  const auto worth = [](const Standing& one) {
    return (one.status == Status::converged ? 0.99 : 1) * one.cost;
  };
  return std::ranges::min_element(standings, {}, worth) - standings.begin();
}

std::string binding_text(const Appraisal& appraisal) {
  constexpr size_t most_named = 4;
  const std::vector<std::string>& all = appraisal.binding;
  if (all.empty()) return "";
  return formatted(
      " It is held back by the limits on {}{}.",
      join(std::span(all).first(std::min(all.size(), most_named))),
      all.size() > most_named ? formatted(" and {} more", all.size() - most_named) : "");
}

/// Optimises, and goes on with a changed problem while that may mend what is wrong.
class Search {
 public:
  Search(const Workspace& workspace, const ControlRequest& request)
      : given_(workspace),
        request_(request),
        problem_(workspace),
        result_{.duration = *setup().duration,
                .device = device_for(problem_, request.compute),
                .notes = problem_.notes} {}

  ControlResult run() && {
    std::optional<Try> kept = settle();
    if (kept && !given_.control.steps) refine(*kept);
    if (kept) conclude(*kept);
    if (kept && result_.failure.empty()) avoid_collision(*kept);
    if (!kept) {
      result_.failure =
          "It did not converge, as every motion that it tried diverged. Take more steps.";
    }
    if (is_stopped_) result_.failure = "It was stopped before it converged.";
    return std::move(result_);
  }

 private:
  struct Try {
    Standing standing;
    control::Knots knots;
    Appraisal appraisal;
    double end_factor;  ///< On the final weights.

    bool has_converged() const { return standing.status == Status::converged; }
    bool is_solved() const {
      return has_converged() && appraisal.miss.empty() && appraisal.unpowered.empty();
    }
  };

  const ControlSetup& setup() const { return problem_.workspace.control; }

  /// From an earlier try's knots, or else from the guesses. None if every motion diverges.
  std::optional<Try> descend(const control::Task& task, const control::Knots* from,
                             double end_factor) {
    const size_t guesses = from != nullptr ? 1 : setup().guesses;
    control::Ilqr solver(task, guesses, request_.compute.config(result_.device));
    for (size_t i = 0; i < guesses; ++i)
      solver.set(i, from != nullptr ? *from : problem_.guess(i, request_.seed));

    const std::span<const Standing> standings = solver.standings();
    size_t best = 0;
    const auto is_finite = [&] { return standings[best].cost < control::no_cost; };
    for (size_t i = 0; i < setup().most_iterations && !is_stopped_ &&
                       std::ranges::count(standings, Status::going, &Standing::status) > 0;
         ++i) {
      const double start = profiler::now();
      solver.iterate();
      result_.iterating_seconds += profiler::now() - start;
      best = best_of(standings);
      result_.costs.push_back(is_finite() ? standings[best].cost : NAN);
      if (!request_.watch) continue;
      if (is_finite()) result_.log = std::make_shared<Log>(problem_.curve_of(solver.knots(best)));
      is_stopped_ = !request_.watch(result_);
    }
    if (!is_finite()) return std::nullopt;
    const control::Knots knots = solver.knots(best);
    return Try{standings[best], knots, Appraisal(problem_, knots), end_factor};
  }

  /// Raises the final weights while the end is missed, and keeps the knots' torques further from
  /// their limits while the curve's are over them.
  std::optional<Try> settle(const control::Knots* from = nullptr) {
    constexpr int most_tries = 6;
    constexpr double rise = 30;
    control::Task task = problem_.task;
    std::optional<Try> kept = descend(task, from, 1);
    for (int i = 1; i < most_tries && kept && kept->has_converged() && !is_stopped_; ++i) {
      const Appraisal& appraisal = kept->appraisal;
      const bool raises = !appraisal.miss.empty() || appraisal.ends_roughly;
      if (!raises && std::ranges::max(appraisal.excess_torques) == 0) break;
      if (raises) raise_final_weights(task, rise);
      for (size_t k = 0; k < task.freedoms.size(); ++k) {
        double& most = task.freedoms[k].most_effort;
        if (const double excess = appraisal.excess_torques[k]; excess > 0)
          most = std::max(most * (1 - 1e-3) - 1.5 * excess, most / 2);
      }
      std::optional<Try> next = descend(task, &kept->knots, kept->end_factor * (raises ? rise : 1));
      if (!next || !next->has_converged()) break;
      const bool is_out_of_reach =
          !next->appraisal.miss.empty() && next->appraisal.miss_share > 0.95 * appraisal.miss_share;
      if (is_out_of_reach) break;
      kept = std::move(next);
    }
    return kept;
  }

  /// Doubles the steps while the curve asks too much of a joint with no motor.
  void refine(Try& kept) {
    size_t steps = ControlSetup::usual_steps;
    Workspace finer = given_;
    while (kept.has_converged() && kept.appraisal.miss.empty() && kept.appraisal.is_too_coarse &&
           steps < 8 * ControlSetup::usual_steps && !is_stopped_) {
      finer.control.steps = steps *= 2;
      problem_ = ControlProblem(finer);
      const control::Knots from = problem_.knots_on(*kept.appraisal.log);
      std::optional<Try> next = settle(&from);
      if (!next || !next->has_converged()) return;
      kept = std::move(*next);
    }
    if (!finer.control.steps) return;
    result_.notes.push_back(
        formatted("It takes {} steps, to follow a joint with no motor closely.", steps));
  }

  void raise_final_weights(control::Task& task, double factor) const {
    const auto raise = [&](double& weight) {
      weight = std::min(factor * std::max(weight, 1.0), most_control_weight);
    };
    if (task.tool_weight.last > 0) raise(task.tool_weight.last);
    for (control::Freedom& freedom : task.freedoms) {
      if (!problem_.aims_tool()) raise(freedom.position.last);
      raise(freedom.velocity.last);
    }
  }

  /// The least sum of squared speeds is on a line, so a weight on them pulls toward it.
  void avoid_collision(const Try& kept) {
    constexpr int most_pulls = 5;
    const std::string collision = collision_of(problem_, *kept.appraisal.log);
    if (collision.empty()) return note_weights(kept);
    std::string cure;
    if (!collision_of(problem_, problem_.curve_of(problem_.guess(0, 0))).empty()) {
      cure =
          "So does the straight move: move the start or the goal, or go by a pose that is clear.";
    } else {
      cure =
          "The straight move is clear, but no pull toward it helped: allow a longer duration, try "
          "more guesses, or time that move with `kinescope trajectory`.";
      double weight = std::max(setup().weights.velocity, ControlWeights{}.velocity);
      for (int pull = 0; pull < most_pulls && !is_stopped_; ++pull) {
        weight *= 10;
        for (control::Freedom& freedom : problem_.task.freedoms)
          freedom.velocity.running = problem_.task.step * weight;
        raise_final_weights(problem_.task, 10);
        const std::optional<Try> next = settle();
        if (!next || !next->is_solved() || !collision_of(problem_, *next->appraisal.log).empty())
          continue;
        result_.notes.push_back(formatted(
            "On the cheapest motion, {} So it is pulled toward the straight move, by a velocity "
            "weight of {:g}.",
            collision, weight));
        return conclude(*next);
      }
    }
    conclude(kept);
    result_.violations.push_back(formatted("{} {}", collision, cure));
  }

  void note_weights(const Try& kept) {
    if (kept.end_factor == 1) return;
    result_.notes.push_back(formatted(
        "The final weights were raised {:g} times, to end at rest at the goal.", kept.end_factor));
  }

  std::string failure_of(const Try& kept) const {
    const Appraisal& appraisal = kept.appraisal;
    const std::string limits = binding_text(appraisal);
    const char* first_cure =
        limits.empty() ? "Allow" : "Raise them (--limits, or the Limits tab), allow";
    if (kept.standing.status == Status::going) {
      const size_t iterations = setup().most_iterations;
      return formatted(
          "It did not converge in {} iteration{}{}{}.{} {} more iterations or a longer duration, "
          "or try DDP or more guesses.",
          iterations, iterations > 1 ? "s" : "", appraisal.miss.empty() ? "" : ", and ",
          appraisal.miss, limits, first_cure);
    }
    if (kept.standing.status == Status::stuck) {
      return formatted(
          "It did not converge, as no step lowers its cost.{} {} a longer duration, or try more "
          "steps or guesses.",
          limits, first_cure);
    }
    if (appraisal.miss.empty()) return appraisal.unpowered;
    return formatted("It converged, but {}.{} {} a longer duration, or try more guesses.",
                     appraisal.miss, limits, first_cure);
  }

  void conclude(const Try& kept) {
    result_.log = kept.appraisal.log;
    result_.cost = kept.standing.cost;
    result_.is_converged = kept.has_converged();
    result_.position_miss = kept.appraisal.position_miss;
    result_.final_speed = kept.appraisal.final_speed;
    result_.failure = failure_of(kept);
    if (result_.failure.empty()) result_.violations = kept.appraisal.violations;
  }

  const Workspace& given_;
  const ControlRequest& request_;
  ControlProblem problem_;
  ControlResult result_;
  bool is_stopped_ = false;
};

}  // namespace

ControlResult optimise_control(const Workspace& workspace, const ControlRequest& request) {
  return Search(workspace, request).run();
}

std::vector<std::string> export_control(const std::filesystem::path& path, Workspace workspace,
                                        const ControlResult& result, const ExportOptions& options,
                                        const ComputeOptions& compute) {
  if (!result.failure.empty()) throw Error("{} was not written. {}", path.string(), result.failure);
  if (!result.violations.empty() && !options.ignore_limits) {
    throw Error(
        "{} was not written, as the trajectory is unsafe:\n  {}\nChange the goal, the duration or "
        "the weights, or override with --ignore-limits.",
        path.string(), join(result.violations, {}, "\n  "));
  }
  workspace.log = result.log;
  return export_motion(path, workspace, options, compute).warnings;
}

}  // namespace kinescope
