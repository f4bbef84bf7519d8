#pragma once

#include "engine/planning/planner.hpp"
#include "kernels/planning/path_finder.hpp"

namespace kinescope::planning {

class RrtConnect final : public Planner {
 public:
  explicit RrtConnect(const Toolkit& toolkit) : toolkit_(toolkit) {}

  void prepare(const Query& query) override { prepare({&query, 1}); }
  Plan search(const Query& query, const Watch& watch) override {
    return std::move(search_all({&query, 1}, watch)[0]);
  }

  /// Chooses the device for so many.
  void prepare(std::span<const Query> queries);
  /// They take the first one's settings. Each has its own time limit, and the watch ends all.
  std::vector<Plan> search_all(std::span<const Query> queries, const Watch& watch);

 private:
  Toolkit toolkit_;
  Device device_ = Device::cpu;
  std::optional<PathFinder> gpu_finder_;
};

}  // namespace kinescope::planning
