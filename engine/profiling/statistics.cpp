#include "engine/profiling/statistics.hpp"

#include <algorithm>
#include <map>

namespace kinescope {

std::vector<RangeStatistics> statistics_of(std::span<const profiler::Event> events) {
  std::vector<RangeStatistics> all;
  std::map<std::pair<std::string_view, std::string_view>, size_t> places;
  for (const profiler::Event& event : events) {
    const auto [place, is_new] = places.try_emplace({event.lane, event.name}, all.size());
    if (is_new) all.push_back({event.name, event.lane, event.domain});
    all[place->second].seconds.push_back(event.seconds);
  }
  for (RangeStatistics& range : all) range.spread = spread_of(range.seconds);
  std::ranges::sort(all, {}, [](const RangeStatistics& range) {
    return std::pair(std::string_view(range.lane), -range.total());
  });
  return all;
}

}  // namespace kinescope
