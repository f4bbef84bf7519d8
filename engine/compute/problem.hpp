#pragma once

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

struct TimingOptions {
  /// The device's own unless given. From host memory, a GPU's time is the whole call's.
  std::optional<Memory> memory{};
  bool graph =
      true;  ///< Replay a GPU's launches as a graph, so that the host does not set the pace.
  bool cold = false;  ///< Flush the cache before each launch.
  double seconds = 0.2;
  unsigned seed = 0;

  bool operator==(const TimingOptions&) const = default;
};

/// A kernel with all that is needed to time it. It owns its parts, so a worker can take a copy.
struct Problem {
  const KernelEntry* entry = nullptr;
  std::string robot_name{};
  Tree tree{};
  int frame = 0;
  Convention convention = Convention::pinocchio;
  std::vector<size_t> item_shape{};
  std::optional<double> number{};
  Reaching reaching{};
  std::shared_ptr<const World> world{};
  std::optional<Field> field{};
  std::shared_ptr<const rays::Sight> sight{};
  KernelConfig config{};  ///< Its batch is the problem's size.
  TimingOptions timing{};

  Subject subject() const {
    return {tree,   frame,    Wrenches::none, convention, item_shape,
            number, reaching, world,          field,      sight};
  }
  Memory memory() const { return timing.memory.value_or(own_memory(config.device)); }
  void set_timing(const TimingOptions& options) {
    timing = options;
    config.over_bus = memory() != own_memory(config.device);
  }
  std::vector<Knob> knobs() const { return entry->knobs(config); }
  Tuning default_tuning() const { return entry->default_tuning(subject(), config); }
};

}  // namespace kinescope
