#include "engine/reach/reach.hpp"

#include "engine/reach/line_tracker.hpp"
#include "engine/reach/reaching_of.hpp"
#include "kernels/reach/chain.hpp"

namespace kinescope {
namespace {

constexpr int most_refining_steps = 150;
/// Too little weight for a turn to pull a short chain into another posture.
constexpr double slight = 0.02;

/// For the whole pose, or for the position only. Each kernel is compiled when it is first needed.
class Solver {
 public:
  Solver(Subject subject, bool position_only) : subject_(std::move(subject)) {
    subject_.reaching.position_only = position_only;
  }

  Reach::Solution follow(const Placement& target, std::vector<double> q, double turn_weight = 1) {
    if (!refiner_) refiner_.emplace(subject_);
    const Miss miss = refiner_->refine(target, q, most_refining_steps, turn_weight);
    return {std::move(q), miss.is_reached()};
  }

  Reach::Solution solve(const Placement& target, std::vector<double> q) {
    if (!search_) search_ = find_kernel("inverse-kinematics").prepare(subject_, {.threads = 1});
    const std::array<double, 16> pose = matrix_of(target);
    double success = 0;
    search_->run({std::array<const void*, 2>{q.data(), pose.data()},
                  std::array<void*, 2>{q.data(), &success}, 1});
    return follow(target, std::move(q));
  }

 private:
  Subject subject_;
  std::optional<Refiner> refiner_;
  std::unique_ptr<Kernel> search_;
};

}  // namespace

struct Reach::Solvers {
  Solvers(Tree given, Reaching reaching, int frame)
      : tree(std::move(given)),
        subject{.tree = tree, .frame = frame, .reaching = std::move(reaching)} {}

  Tree tree;
  Subject subject;
  bool is_short = dynamics::Chain(subject).freedoms.size() < 6;
  Solver pose{subject, false};
  Solver position{subject, true};
  std::optional<LineTracker> tracker;
};

Reach::Reach(const Tree& tree, const std::vector<Limits>& limits, std::vector<int> joints,
             int frame)
    : solvers_(std::make_unique<Solvers>(tree, reaching_of(limits, std::move(joints)), frame)) {}

Reach::Reach(Reach&&) noexcept = default;
Reach& Reach::operator=(Reach&&) noexcept = default;
Reach::~Reach() = default;

Reach::Solution Reach::follow(const Placement& target, std::vector<double> q) {
  if (!solvers_->is_short) return solvers_->pose.follow(target, std::move(q));
  // Turning toward the target is of use only if the position then comes as close.
  Solution turned = solvers_->position.follow(target, solvers_->pose.follow(target, q, slight).q);
  return turned.is_reached ? turned : solvers_->position.follow(target, std::move(q));
}

Reach::Solution Reach::solve(const Placement& target, std::vector<double> q) {
  Solution whole = solvers_->pose.solve(target, q);
  if (whole.is_reached || !solvers_->is_short) return whole;
  return follow(target, solvers_->position.solve(target, std::move(q)).q);
}

Reach::Track Reach::track_line(const std::vector<double>& from, const std::vector<double>& to) {
  if (!solvers_->tracker) solvers_->tracker.emplace(solvers_->subject, solvers_->is_short);
  return solvers_->tracker->track(from, to);
}

}  // namespace kinescope
