#include "app/workbench/follower.hpp"

#include "kernels/runtime/profiler.hpp"

namespace kinescope {

void Follower::stop() {
  is_live_ = false;
  owed_ = 0;
}

void Follower::take_answer() {
  std::shared_ptr<const Sighting> latest = errand_.answer().value_or(nullptr);
  if (std::exchange(sighting_, latest) == latest || !latest) return;
  if (!readings_.empty() && latest->time <= readings_.back().time) readings_.clear();
  readings_.push_back({latest->time, latest->distance, latest->clearance, latest->plan.cost,
                       profiler::now(), latest->frame_seconds});
  while (readings_.front().time < latest->time - seconds_kept) readings_.pop_front();
}

void Follower::follow(double seconds) {
  if (bench_.dials().empty()) stop();
  // Its kernels, and the robot's place, are kept for the next start.
  const auto pursuit = study_.follow(bench_, is_live_ || pursuit_);
  if (std::exchange(pursuit_, pursuit) != pursuit) {
    errand_ = decltype(errand_)(Jobs::Manner::quiet);
    readings_.clear();
  }
  if (study_.has_failed() || errand_.has_failed()) {
    stop();
    errand_.forget();
  }
  take_answer();
  if (!is_live_ || !pursuit_) return;
  bench_.is_animated = true;

  // After a long wait the robot loses time, as it would otherwise go far on one plan.
  constexpr double tick = planning::Pursuit::tick;
  owed_ = std::min(owed_ + seconds, 6 * tick);
  const size_t ticks = std::max(owed_ / tick + 0.25, 0.0);
  if (ticks == 0 || errand_.is_busy()) return;
  owed_ -= ticks * tick;
  // A display at nearly the same rate then gets one tick in every frame.
  if (std::abs(owed_) < 0.05 * tick) owed_ = 0;
  errand_.ask(bench_.jobs, "Following", ++frames_, [&] {
    return [pursuit, ticks, of = bench_.workspace, resets = std::exchange(wants_reset_, false)] {
      if (resets) pursuit->restart();
      return std::make_shared<const Sighting>(pursuit->advance(of, ticks));
    };
  });
}

std::optional<Follower::Pace> Follower::pace() const {
  size_t count = 0;
  double working = 0;
  double span = 0;
  for (size_t i = readings_.size(); i-- > 1 && span < 1; ++count) {
    const double gap = readings_[i].arrival - readings_[i - 1].arrival;
    if (gap > 1) break;  // It was stopped.
    span += gap;
    working += readings_[i].frame_seconds;
  }
  if (count == 0) return std::nullopt;
  return Pace{count / span, working / count};
}

}  // namespace kinescope
