#include "kernels/optimiser/descent.hpp"

#include <cmath>

#include "kernels/dynamics/model.hpp"
#include "kernels/optimiser/penalty.hpp"

namespace kinescope::optimiser {
namespace {

/// They crowd toward the ends, where the pace is slow and the room is usually least.
double progress_of(int sample, int count) {
  const double even = sample / (count - 1.0);
  return std::midpoint(even, progress_at(TimeScaling::cubic, even).s);
}

/// With its first three derivatives by time. A pace that steps in acceleration has no jerk limit.
std::array<double, orders> pace_at(TimeScaling scaling, double s) {
  double u = 0.5;
  for (int halvings = 2; halvings < 24; ++halvings)
    u += (progress_at(scaling, u).s < s ? 1.0 : -1.0) / (1 << halvings);
  const Progress<double> progress = progress_at(scaling, u);
  return {s, progress.rate, progress.change, 60 - 360 * u * (1 - u)};
}

/// `Batch::by_term`, `by_sample`, `pace` and `ease`, one after another.
std::vector<float> tables_of(const Objective& objective, size_t terms) {
  const size_t samples = objective.sample_count;
  const size_t rows = orders * samples;
  std::vector<float> all(2 * terms * rows + rows);

  std::vector<double> stiffness(terms);
  for (size_t i = 0; i < samples; ++i) {
    const double s = progress_of(i, samples);
    const auto shapes = shapes_at(s, terms);
    for (size_t k = 0; k < terms; ++k) {
      for (size_t order = 0; order < orders; ++order) {
        const size_t row = order * samples + i;
        all[k * rows + row] = all[terms * rows + row * terms + k] = shapes[k][order];
      }
      stiffness[k] += 2 *
                      (objective.weights.length * shapes[k][1] * shapes[k][1] +
                       objective.weights.bend * shapes[k][2] * shapes[k][2]) /
                      samples;
    }
    for (size_t order = 0; const double value : pace_at(objective.scaling, s))
      all[2 * terms * rows + order++ * samples + i] = value;
  }
  for (const Bounds& bounds : objective.bounds) {
    for (size_t k = 0; k < terms; ++k)
      all.push_back(k < 2 || bounds.is_free == 0 ? 0 : 1 / stiffness[k]);
  }
  return all;
}

KernelConfig for_samples(KernelConfig config) {
  config.precision = Precision::f32;
  config.layout = Layout::batch_last;
  config.live_parameters = true;
  config.batch = 4096;
  return config;
}

}  // namespace

Descent::Descent(const Tree& tree, std::shared_ptr<const World> world, KernelConfig config)
    : config_(for_samples(std::move(config))),
      stream_(config_.device, {.name = "optimiser"}),
      freedoms_(tree.velocity_count),
      collision_cost_(find_kernel("collision-cost")
                          .prepare({.tree = tree, .world = std::move(world)}, config_)),
      stepper_(make_stepper(config_)) {
  mind_loads(tree, {});
}

Descent::~Descent() = default;

void Descent::follow(const Tree& tree, std::shared_ptr<const World> world, double margin) {
  collision_cost_->follow({.tree = tree, .number = margin, .world = std::move(world)});
}

void Descent::mind_loads(const Tree& tree, std::span<const double> efforts) {
  const auto is_compound = [](const Link& link) { return link.joint.velocity_count() > 1; };
  needs_penalty_ = !efforts.empty() || std::ranges::any_of(tree.links, is_compound);
  if (!needs_penalty_) return;
  if (!penalty_) penalty_ = penalty_entry().prepare({tree}, config_);
  std::vector<double> parameters = dynamics::live_parameters(tree);
  for (size_t k = 0; k < freedoms_; ++k) parameters.push_back(efforts.empty() ? 0 : 1 / efforts[k]);
  penalty_->set_parameters(parameters);
}

void Descent::begin(const Objective& objective, std::span<const Guess> guesses) {
  const size_t terms = guesses[0].curve.term_count;
  const size_t samples = objective.sample_count;
  const size_t items = guesses.size() * samples;
  const auto each = [&](float weight) { return weight / samples; };
  const auto& [length, bend, collision, stops] = objective.weights;
  batch_ = {.width = static_cast<int>(objective.bounds.size()),
            .term_count = static_cast<int>(terms),
            .sample_count = objective.sample_count,
            .guess_count = static_cast<int>(guesses.size()),
            .weights = {each(length), each(bend), each(collision), each(stops)},
            .longest_step = static_cast<float>(objective.longest_step)};

  std::vector<float> all_terms;
  for (const Guess& guess : guesses)
    all_terms.insert(all_terms.end(), guess.curve.terms.begin(), guess.curve.terms.end());
  terms_.queue_copy_from(all_terms);
  bounds_.queue_copy_from(objective.bounds);
  tables_.queue_copy_from(tables_of(objective, terms));
  standings_.resize(guesses.size());
  room_.resize(guesses.size() * batch_.room_size());
  q_.resize(items * batch_.width);
  of_collisions_.resize(items * (1 + freedoms_));
  of_all_.resize(needs_penalty_ ? items * (1 + batch_.width) : 0);

  batch_.bounds = bounds_.data();
  batch_.by_term = tables_.data();
  batch_.by_sample = batch_.by_term + terms * orders * samples;
  batch_.pace = batch_.by_sample + terms * orders * samples;
  batch_.ease = batch_.pace + orders * samples;
  batch_.standings = standings_.data();
  batch_.terms = terms_.data();
  batch_.room = room_.data();
  batch_.q = q_.data();
  batch_.penalties = (needs_penalty_ ? of_all_ : of_collisions_).data();
  batch_.penalty_slopes = batch_.penalties + items;
  stepper_->queue_step(batch_, true, stream_);
}

void Descent::iterate(int iterations) {
  const size_t items = q_.size() / batch_.width;
  const auto outputs = [&](const TypedBuffer<float>& rows) {
    return std::array<void*, 2>{rows.data(), rows.data() + items};
  };
  const std::array<const void*, 3> inputs{q_.data(), of_collisions_.data(),
                                          of_collisions_.data() + items};
  for (int i = 0; i < iterations; ++i) {
    collision_cost_->launch({std::span(inputs).first(1), outputs(of_collisions_), items}, stream_);
    if (needs_penalty_) penalty_->launch({inputs, outputs(of_all_), items}, stream_);
    stepper_->queue_step(batch_, false, stream_);
  }
  stream_.synchronize();
}

std::vector<Guess> Descent::guesses() const {
  std::vector<float> terms(terms_.size());
  std::vector<Standing> standings(standings_.size());
  terms_.queue_copy_to(terms);
  standings_.copy_to(standings);
  const size_t size = terms.size() / standings.size();
  std::vector<Guess> all;
  for (auto first = terms.begin(); const Standing& standing : standings) {
    all.push_back({{batch_.term_count, {first, first + size}},
                   std::isnan(standing.cost) ? HUGE_VAL : standing.cost});
    first += size;
  }
  return all;
}

}  // namespace kinescope::optimiser
