#include "engine/planning/roadmap_graph.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

namespace kinescope::planning {

RoadmapGraph::RoadmapGraph(Milestones milestones, const Quest& quest)
    : milestones_(std::move(milestones)),
      lower_(quest.lower),
      upper_(quest.upper),
      firsts_(milestones_.rows.size() / lower_.size() + 1),
      neighbours_(2 * edges().size()) {
  for (const auto [a, b] : edges()) ++firsts_[a], ++firsts_[b];
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  for (const auto [a, b] : edges()) {
    neighbours_[--firsts_[a]] = b;
    neighbours_[--firsts_[b]] = a;
  }
  find_mainland();
}

void RoadmapGraph::find_mainland() {
  std::vector<char> is_seen(size());
  std::vector<int> part;
  for (size_t root = 0; root < size(); ++root) {
    if (std::exchange(is_seen[root], 1) != 0) continue;
    part.assign(1, root);
    for (size_t i = 0; i < part.size(); ++i) {
      for (const int next : neighbours(part[i])) {
        if (std::exchange(is_seen[next], 1) == 0) part.push_back(next);
      }
    }
    if (part.size() > mainland_.size()) mainland_.swap(part);
  }
}

std::span<const int> RoadmapGraph::neighbours(int milestone) const {
  return {neighbours_.begin() + firsts_[milestone], neighbours_.begin() + firsts_[milestone + 1]};
}

std::vector<double> RoadmapGraph::point(int milestone) const {
  std::vector<double> q(lower_.size());
  for (size_t k = 0; k < q.size(); ++k)
    q[k] = std::clamp<double>(row(milestone)[k], lower_[k], upper_[k]);
  return q;
}

float RoadmapGraph::distance(int from, const float* to) const {
  const float* own = row(from);
  float sum = 0;
  for (size_t k = 0; k < lower_.size(); ++k) sum += (own[k] - to[k]) * (own[k] - to[k]);
  return std::sqrt(sum);
}

std::vector<int> RoadmapGraph::nearest(std::span<const double> q, size_t count) const {
  const std::vector<float> rounded(q.begin(), q.end());
  std::vector<std::pair<float, int>> all(mainland_.size());
  for (size_t i = 0; i < all.size(); ++i)
    all[i] = {distance(mainland_[i], rounded.data()), mainland_[i]};
  std::vector<int> found(std::min(count, all.size()));
  std::ranges::partial_sort(all, all.begin() + found.size());
  for (size_t i = 0; i < found.size(); ++i) found[i] = all[i].second;
  return found;
}

std::vector<int> RoadmapGraph::route(int from, int to, const std::set<Edge>& struck) const {
  constexpr float closed = -1;
  std::vector<float> costs(size(), HUGE_VALF);
  std::vector<int> parents(size());
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  costs[from] = 0;
  for (open.emplace(0, from); !open.empty() && open.top().second != to;) {
    const int own = open.top().second;
    open.pop();
    const float so_far = std::exchange(costs[own], closed);
    if (so_far == closed) continue;
    for (const int next : neighbours(own)) {
      if (costs[next] <= so_far) continue;
      const float cost = so_far + distance(own, row(next));
      if (cost >= costs[next] || struck.contains({std::max(own, next), std::min(own, next)}))
        continue;
      costs[next] = cost;
      parents[next] = own;
      open.emplace(cost + distance(next, row(to)), next);
    }
  }
  if (open.empty()) return {};
  std::vector<int> way{to};
  while (way.back() != from) way.push_back(parents[way.back()]);
  std::ranges::reverse(way);
  return way;
}

}  // namespace kinescope::planning
