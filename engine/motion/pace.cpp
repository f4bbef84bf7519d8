#include "engine/motion/pace.hpp"

#include <algorithm>
#include <numeric>

#include "engine/motion/path.hpp"

namespace kinescope {

Pace::Pace(std::vector<double> progress, std::vector<double> rates, std::vector<double> times)
    : progress_(std::move(progress)), rates_(std::move(rates)), shares_(std::move(times)) {
  const double duration = shares_.back();
  for (double& rate : rates_) rate *= duration;
  for (double& share : shares_) share /= duration;
}

Progress<double> Pace::at(double u) const {
  if (!is_stepped()) return progress_at(scaling_, u);
  const size_t i = interval_of(shares_, u);
  const double change = (rates_[i + 1] - rates_[i]) / (shares_[i + 1] - shares_[i]);
  // From the nearer point, which makes both ends exact.
  const size_t near = u - shares_[i] < shares_[i + 1] - u ? i : i + 1;
  const double since = u - shares_[near];
  return {progress_[near] + since * (rates_[near] + change * since / 2),
          rates_[near] + change * since, change};
}

double Pace::share_at(double s) const {
  if (s <= 0 || s >= 1) return s;
  double low = 0;
  double high = 1;
  while (high - low > 1e-15) {
    const double middle = std::midpoint(low, high);
    (at(middle).s < s ? low : high) = middle;
  }
  return high;
}

std::vector<double> Pace::breaks(std::span<const double> knots) const {
  if (is_stepped()) return shares_;
  std::vector<double> shares(knots.size());
  std::ranges::transform(knots, shares.begin(), [this](double s) { return share_at(s); });
  return shares;
}

}  // namespace kinescope
