#include "engine/smoothing/descent.hpp"

#include "engine/smoothing/path_factors.hpp"
#include "kernels/linalg/normal_equations.hpp"
#include "kernels/linalg/sparse_solver.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::smoothing {
namespace {

Sparsity sparsity_of(const linalg::SparsePattern& pattern, const std::vector<int>& order,
                     size_t width) {
  const size_t rows = pattern.rows();
  Sparsity sparsity{rows, pattern.value_count(), std::min({rows, 8 * width, Sparsity::most_side}),
                    std::min(rows, Sparsity::most_side)};
  sparsity.corner.resize(sparsity.corner_side * sparsity.corner_side);
  sparsity.whole.resize(sparsity.whole_side * sparsity.whole_side);
  std::vector<size_t> cells(rows);
  for (size_t rank = 0; rank < rows; ++rank)
    cells.at(order.empty() ? rank : order[rank]) = rank * sparsity.whole_side / rows;
  for (size_t row = 0; row < rows; ++row) {
    pattern.view().along_row(row, [&](size_t column, int /*place*/) {
      sparsity.whole[cells[row] * sparsity.whole_side + cells[column]] = true;
      if (std::max(row, column) < sparsity.corner_side)
        sparsity.corner[row * sparsity.corner_side + column] = true;
    });
  }
  return sparsity;
}

class Descent {
 public:
  Descent(const Workspace& workspace, const KernelConfig& config, const Knots& knots,
          DescentReport& report)
      : report_(report),
        factors_(workspace, knots, config),
        equations_(factors_.stream(), config, factors_.blocks(),
                   report.solver != linalg::SparseSolver::cg_blocks),
        step_(linalg::zeros_on(factors_.stream(), equations_.downhill().size())),
        // It weighs a step's mean square, and so does not depend on the number of knots.
        damping_(100 * std::max(knots.spans, 1e-3) / knots.count()) {
    clock("analyse the matrix", report_.seconds.analysis, [&] {
      solver_ = linalg::make_solver(report.solver, workspace.smoothing.reordering,
                                    equations_.matrix(), config);
    });
    costs_ = costs_after(nullptr, 0);
    if (!std::isfinite(total_of(costs_)))
      throw Error("The path's cost is not finite. Check its poses and the weights.");
    assemble();
  }

  const FactorCosts& costs() const { return costs_; }

  /// Returns the linear solver's own iterations.
  int iterate() {
    linalg::SolveReport solved;
    clock("solve", report_.seconds.solves, [&] {
      equations_.damp(damping_);
      solved = solver_->solve(equations_.downhill().data(), step_.data());
    });
    ++report_.solves;
    if (solved.is_solved) {
      const double expected = equations_.expected_fall(step_.data(), damping_);
      report_.is_converged = expected <= 1e-6 * total_of(costs_) + 1e-10;
      if (!report_.is_converged) damping_ *= take_step(expected);
    } else {
      ++report_.failed_solves;
      damping_ *= 100;
    }
    return solved.iterations;
  }

  void finish(Knots& knots) {
    knots.q = factors_.path();
    report_.furthest_stray = factors_.furthest_stray(knots);
    report_.sparsity =
        sparsity_of(equations_.matrix().pattern(), solver_->order(), knots.joints.size());
  }

 private:
  /// Adds the time of some work, and of all that it queues, to a total.
  void clock(const char* name, double& total, const std::function<void()>& work) const {
    const profiler::Range range(profiler::Domain::work, name);
    const double start = profiler::now();
    work();
    factors_.stream().synchronize();
    total += profiler::now() - start;
  }

  FactorCosts costs_after(const double* step, double share) {
    FactorCosts costs{};
    clock("find the factors", report_.seconds.factors, [&] {
      factors_.linearise(step, share);
      // The tool's and the posture's are both the pose's.
      for (size_t kind = 0; kind < factors_.blocks().size(); ++kind)
        costs[std::min(kind, costs.size() - 1)] += equations_.cost_of(factors_.blocks()[kind]);
    });
    return costs;
  }

  void assemble() {
    clock("assemble", report_.seconds.assembly, [&] { equations_.assemble(); });
  }

  /// A whole step often runs into an obstacle that the equations knew nothing of, so shorter ones
  /// are tried too. Returns what to multiply the damping by.
  double take_step(double expected_fall) {
    for (const double share : {1.0, 0.3, 0.1, 0.03}) {
      const FactorCosts tried = costs_after(step_.data(), share);
      const double gain = (total_of(costs_) - total_of(tried)) / expected_fall;
      if (!(gain > 0)) continue;
      costs_ = tried;
      factors_.accept();
      assemble();
      return share < 1 || gain < 0.25 ? 3 : gain > 0.6 ? 0.3 : 1;
    }
    return 10;
  }

  DescentReport& report_;
  PathFactors factors_;
  linalg::NormalEquations equations_;
  std::unique_ptr<linalg::LinearSolver> solver_;
  TypedBuffer<double> step_;
  double damping_;
  FactorCosts costs_{};
};

}  // namespace

void descend(const Workspace& workspace, const KernelConfig& config, Knots& knots,
             DescentReport& report, const Listener& listener) {
  report.is_converged = false;
  report.solves = 0;
  report.seconds = {};
  Descent descent(workspace, config, knots, report);
  if (report.history.empty()) report.history.push_back({knots.count(), descent.costs()});
  while (!report.is_converged && report.solves < workspace.smoothing.most_iterations) {
    const int cg_iterations = descent.iterate();
    report.history.push_back({knots.count(), descent.costs(), cg_iterations});
    if (listener) listener(report.history.size() - 1);
  }
  descent.finish(knots);
}

}  // namespace kinescope::smoothing
