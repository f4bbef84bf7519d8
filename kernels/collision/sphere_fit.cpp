#include "kernels/collision/sphere_fit.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <bitset>
#include <cmath>

#include "kernels/collision/extent.hpp"
#include "kernels/collision/gauge.hpp"
#include "kernels/runtime/profiler.hpp"

// A ball whose centre lies `depth` inside a solid reaches at most radius - depth beyond it. That is
// its excess, which the fit keeps small.
namespace kinescope {
namespace {

constexpr size_t most_samples = 1024;
constexpr size_t most_candidates = 320;

template <class Value>
std::vector<Value> thinned(std::span<const Value> values, size_t most) {
  std::vector<Value> kept(std::min(values.size(), most));
  for (size_t i = 0; i < kept.size(); ++i) kept[i] = values[i * values.size() / kept.size()];
  return kept;
}

/// One part's fit.
class Fitter {
 public:
  explicit Fitter(std::span<const Solid> solids) : gauge_(solids), extent_(extent_of(solids)) {
    take_samples();
    std::vector<float> least_needs(samples_.size(), HUGE_VALF);
    for (const Site& site : candidates_) {
      for (size_t k = 0; k < samples_.size(); ++k)
        least_needs[k] =
            std::min(least_needs[k], needs_.emplace_back(site.excess_to_hold(samples_[k])));
    }
    // Those that hardly any candidate reaches are left for `settle`.
    const auto nearly_all = least_needs.begin() + least_needs.size() * 9 / 10;
    std::ranges::nth_element(least_needs, nearly_all);
    least_excess_ = *nearly_all;
  }

  double size() const { return glm::length(extent_.half); }

  /// Greedily, candidates that hold the samples with that excess. It stops once past `most`.
  std::vector<size_t> choose(float excess, size_t most) const {
    using Samples = std::bitset<most_samples>;
    excess = std::max(excess, least_excess_);
    std::vector<Samples> held(candidates_.size());
    Samples left;
    for (size_t i = 0; i < held.size(); ++i) {
      for (size_t k = 0; k < samples_.size(); ++k)
        held[i][k] = needs_[i * samples_.size() + k] <= excess;
      left |= held[i];
    }
    std::vector<size_t> chosen;
    while (chosen.empty() || (left.any() && chosen.size() <= most)) {
      const auto gain = [&](const Samples& own) { return (own & left).count(); };
      const auto best = std::ranges::max_element(held, {}, gain);
      chosen.push_back(best - held.begin());
      left &= ~*best;
    }
    return chosen;
  }

  void fit(std::span<const size_t> chosen, Part& part) const {
    std::vector<Site> sites;
    for (const size_t i : chosen) sites.push_back(candidates_[i]);
    part.balls.resize(sites.size());
    for (int round = 0; round < 5; ++round) {
      std::vector<std::vector<glm::dvec3>> shares(sites.size());
      for (const glm::dvec3& sample : samples_) shares[best_site(sites, sample)].push_back(sample);
      for (size_t i = 0; i < sites.size(); ++i) part.balls[i] = settle(sites[i], shares[i]);
    }
    seal(extent_, sites, part.balls);
    part.excess = 0;
    for (size_t i = 0; i < sites.size(); ++i)
      part.excess = std::max(part.excess, part.balls[i].radius - sites[i].depth);
  }

 private:
  struct Site {
    glm::dvec3 centre;
    double depth;

    double excess_to_hold(const glm::dvec3& point) const {
      return glm::distance(centre, point) - depth;
    }
  };

  static size_t best_site(std::span<const Site> sites, const glm::dvec3& point) {
    const auto need = [&](const Site& site) { return site.excess_to_hold(point); };
    return std::ranges::min_element(sites, {}, need) - sites.begin();
  }

  /// From a grid. A few balls must hold the surface, and many the inside too.
  void take_samples() {
    const auto counts_for = [&](double side) {
      return glm::floor(2.0 * extent_.half / side) + 1.0;
    };
    const auto product = [](const glm::dvec3& v) { return v.x * v.y * v.z; };
    for (spacing_ = size() / 200 + 1e-6; product(counts_for(spacing_)) > 2000;) spacing_ *= 1.05;
    const glm::ivec3 counts = counts_for(spacing_);
    std::vector<glm::dvec3> samples;
    std::vector<Site> sites;
    for (int i = 0; i < counts.x * counts.y * counts.z; ++i) {
      const glm::dvec3 cell(i % counts.x, i / counts.x % counts.y, i / counts.x / counts.y);
      const glm::dvec3 centre = extent_.centre + spacing_ * (cell - glm::dvec3(counts - 1) / 2.0);
      const auto [distance, nearest] = gauge_.as_if_closed(centre, 2 * spacing_);
      if (distance > 1.5 * spacing_) continue;
      samples.push_back(distance < -spacing_ ? centre : nearest);
      sites.push_back(distance < 0 ? Site{centre, -distance} : Site{nearest, 0});
    }
    samples_ = thinned<glm::dvec3>(samples, most_samples);
    // The deepest make the largest balls, and some of the others are needed for thin places.
    std::ranges::stable_sort(sites, std::greater(), &Site::depth);
    const size_t deep = std::min(sites.size(), most_candidates / 2);
    candidates_ = thinned<Site>(std::span(sites).subspan(deep), most_candidates / 2);
    candidates_.insert(candidates_.begin(), sites.begin(), sites.begin() + deep);
  }

  /// Moves a site to where it holds its samples with less excess.
  Ball settle(Site& site, std::span<const glm::dvec3> share) const {
    const auto radius_at = [&](const glm::dvec3& centre) {
      double squared = 0;
      for (const glm::dvec3& sample : share)
        squared = std::max(squared, glm::dot(sample - centre, sample - centre));
      return std::sqrt(squared);
    };
    double radius = radius_at(site.centre);
    for (int halvings = 0; halvings < 4 && !share.empty(); ++halvings) {
      const double step = std::ldexp(spacing_, -halvings);
      for (int way = 0; way < 6; ++way) {
        const glm::dvec3 centre =
            site.centre + (way % 2 == 0 ? step : -step) * glm::dmat3(1)[way / 2];
        const double needed = radius_at(centre);
        if (needed >= radius + step) continue;
        const double depth = -gauge_.as_if_closed(centre).distance;
        // Of two with one excess, the smaller is the better.
        if (1.02 * (needed - radius) >= depth - site.depth) continue;
        site = {centre, depth};
        radius = needed;
      }
    }
    return {site.centre, radius};
  }

  /// Samples miss corners. This splits a cell until it is empty, or within a ball, or so small that
  /// a ball which holds one of its points with some slack holds them all.
  void seal(const Extent& cell, std::span<const Site> sites, std::vector<Ball>& balls) const {
    const auto holds_cell = [&](const Ball& ball) {
      const glm::dvec3 corner = glm::abs(cell.centre - ball.centre) + cell.half;
      return glm::dot(corner, corner) < ball.radius * ball.radius;
    };
    if (std::ranges::any_of(balls, holds_cell)) return;
    const double slack = size() / 80 + 1e-6;
    const double reach = glm::length(cell.half) + 1e-9;
    const auto [distance, nearest] = gauge_.at(cell.centre, 1.01 * reach);
    if (distance > reach) return;
    const glm::dvec3 point = distance > 0 ? nearest : cell.centre;
    const auto radius_for = [&](const Ball& ball) {
      return glm::distance(point, ball.centre) + slack;
    };
    if (std::ranges::all_of(balls,
                            [&](const Ball& ball) { return ball.radius < radius_for(ball); })) {
      Ball& grown = balls[best_site(sites, point)];
      grown.radius = radius_for(grown);
    }
    if (2 * reach < slack) return;

    const int axis = cell.half.x >= std::max(cell.half.y, cell.half.z) ? 0
                     : cell.half.y >= cell.half.z                      ? 1
                                                                       : 2;
    const glm::dvec3 shift = cell.half[axis] / 2 * glm::dmat3(1)[axis];
    seal({cell.centre - shift, cell.half - shift}, sites, balls);
    seal({cell.centre + shift, cell.half - shift}, sites, balls);
  }

  Gauge gauge_;
  Extent extent_;
  double spacing_ = 0;
  std::vector<glm::dvec3> samples_;
  std::vector<Site> candidates_;
  float least_excess_ = 0;
  std::vector<float> needs_;  ///< The excess with which each candidate holds each sample.
};

}  // namespace

void fit_spheres(std::span<Part> parts, int count) {
  const profiler::Range range(profiler::Domain::work, "fit spheres");
  std::vector<Part*> fitted;
  for (Part& part : parts) {
    part.balls.clear();
    if (!is_made_of_spheres(part.solids)) {
      fitted.push_back(&part);
      continue;
    }
    for (const Solid& solid : part.solids)
      part.balls.push_back({solid.placement.translation, solid.radius});
  }
  const auto for_each_part = [&](const auto& visit) {
    tbb::parallel_for(size_t{0}, fitted.size(), visit);
  };
  std::vector<std::optional<Fitter>> fitters(fitted.size());
  for_each_part([&](size_t i) { fitters[i].emplace(fitted[i]->solids); });

  // One ball can hold any part with the high excess.
  double high = 0;
  for (const auto& fitter : fitters) high = std::max(high, 3 * fitter->size() + 1e-5);
  double low = high / 1000;
  for (int step = 0; step < 9; ++step) {
    const double excess = std::sqrt(low * high);
    std::atomic<size_t> needed = 0;
    for_each_part([&](size_t i) { needed += fitters[i]->choose(excess, count).size(); });
    (std::cmp_less_equal(needed.load(), count) ? high : low) = excess;
  }
  for_each_part([&](size_t i) { fitters[i]->fit(fitters[i]->choose(high, count), *fitted[i]); });
}

}  // namespace kinescope
