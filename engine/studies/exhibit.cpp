#include "engine/studies/exhibit.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "engine/studies/picture_parts.hpp"

namespace kinescope {
namespace {

using sensor::Content;

/// For each channel.
using Sample = std::vector<std::vector<float>>;

Amount amount_in(Content content, Amount wanted) {
  switch (content) {
    case Content::image:
      return Amount::level;
    case Content::tensor:
      return Amount::value;
    case Content::depth:
      return Amount::depth;
    case Content::labels:
      return Amount::label;
    case Content::returns:
      return wanted == Amount::height ? Amount::range : wanted;
    default:
      return wanted;
  }
}

/// Of a depth, a return or a point. None where nothing was seen.
std::optional<float> amount_at(const Exhibit& exhibit, glm::vec4 pixel) {
  const bool is_point = exhibit.picture.raster.content == Content::cloud;
  const float distance = is_point ? glm::length(glm::vec3(pixel)) : pixel.x;
  if (distance == 0) return std::nullopt;
  if (exhibit.amount == Amount::height) return (exhibit.pose * glm::dvec3(pixel)).z;
  return exhibit.amount == Amount::intensity ? pixel[is_point ? 3 : 1] : distance;
}

Sample sample_of(const Stream& stream, const Exhibit& exhibit) {
  if (exhibit.amount == Amount::label) return {};
  constexpr size_t most_pixels = 1 << 15;
  const sensor::Raster& whole = exhibit.picture.raster;
  const ThinnedRows rows(whole, most_pixels * (whole.bytes() / whole.pixels()));
  const Buffer numbers(Memory::pageable, rows.raster.bytes());
  rows.copy(stream, exhibit.picture, numbers.data());
  stream.synchronize();

  const bool has_colours = exhibit.amount == Amount::level || exhibit.amount == Amount::value;
  Sample sample(has_colours && whole.channels >= 3 ? 3 : 1);
  for (std::vector<float>& channel : sample) channel.reserve(rows.raster.pixels());
  for (size_t i = 0; i < rows.raster.pixels(); ++i) {
    const glm::vec4 pixel = pixel_in(rows.raster, numbers.data(), i);
    for (size_t k = 0; k < sample.size(); ++k) {
      const std::optional<float> amount = has_colours ? pixel[k] : amount_at(exhibit, pixel);
      if (amount && std::isfinite(*amount)) sample[k].push_back(*amount);
    }
  }
  return sample;
}

/// Round numbers, so that the colours hold still while things move.
Series::Extremes limits_of(Amount amount, std::vector<float> all) {
  if (all.empty()) return {0, 1};
  auto [low, high] = std::ranges::minmax(all);
  // A floor that runs to the horizon would leave one colour for all that is near.
  if (amount == Amount::range || amount == Amount::depth) {
    const auto median = all.begin() + all.size() / 2;
    std::ranges::nth_element(all, median);
    high = std::clamp(3 * *median, low, high);
  }
  const double span = std::max(double{high} - low, 1e-3 * std::max(std::abs(high), 1.F));
  const double step = std::pow(10, std::floor(std::log10(span / 2)));
  // Adding zero turns -0 into 0.
  return {step * std::floor(low / step) + 0.0, step * std::ceil((low + span) / step) + 0.0};
}

Exhibit::Histogram histogram_of(std::span<const float> amounts, Series::Extremes limits) {
  Exhibit::Histogram counts{};
  const double bins_a_unit = counts.size() / (limits.high - limits.low);
  for (const float amount : amounts) {
    const double bin = std::clamp((amount - limits.low) * bins_a_unit, 0.0, counts.size() - 1.0);
    ++counts[static_cast<int>(bin)];
  }
  return counts;
}

}  // namespace

std::string_view to_string(Amount amount) {
  return std::array{
      "range", "height", "intensity", "depth", "level", "value", "label"}[static_cast<size_t>(
      amount)];
}

std::string_view unit_of(Amount amount) {
  return amount == Amount::range || amount == Amount::height || amount == Amount::depth ? "m" : "";
}

Exhibit::Exhibit(sensor::Picture of, const Placement& seen_from, Amount wanted)
    : picture(std::move(of)), pose(seen_from), amount(amount_in(picture.raster.content, wanted)) {}

void measure_exhibits(const Stream& stream, std::span<Exhibit> exhibits) {
  std::vector<Sample> samples;
  std::map<Amount, std::vector<float>> pools;
  for (const Exhibit& exhibit : exhibits) {
    samples.push_back(sample_of(stream, exhibit));
    if (exhibit.amount == Amount::level) continue;
    std::vector<float>& pool = pools[exhibit.amount];
    for (const auto& channel : samples.back())
      pool.insert(pool.end(), channel.begin(), channel.end());
  }
  std::map<Amount, Series::Extremes> limits{{Amount::level, {0, 255}}};
  for (auto& [amount, pool] : pools) limits[amount] = limits_of(amount, std::move(pool));
  for (size_t i = 0; i < exhibits.size(); ++i) {
    exhibits[i].limits = limits[exhibits[i].amount];
    for (const auto& channel : samples[i])
      exhibits[i].histograms.push_back(histogram_of(channel, exhibits[i].limits));
  }
}

}  // namespace kinescope
