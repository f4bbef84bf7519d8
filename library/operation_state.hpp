#pragma once

#include <limits>

#include "library/arrays.hpp"

namespace kinescope {
struct Robot;
}

namespace kinescope::v1 {

struct Operation::State {
  State(std::string operation, Prepared made, Memory arrays_in, std::optional<int> chosen_gpu);
  ~State();

  void run(std::span<const Input> inputs, std::span<const Output> outputs);
  void launch(std::span<const Input> inputs, std::span<const Output> outputs, CUstream_st* onto);
  /// A reduction has a result even for no numbers.
  bool has_work(size_t batch) const { return batch > 0 || !prepared.outputs[0].batch_axis; }

  std::string name;
  Prepared prepared;
  Memory memory;
  std::optional<int> gpu;
  Arrays arrays;
  std::shared_ptr<const kinescope::Robot> loaded;  ///< As its robot has it.
  Stream stream{kinescope::Device::cpu};  ///< For device arrays, it stands in for the caller's.
  size_t most_rows_a_launch = std::numeric_limits<size_t>::max();
};

}  // namespace kinescope::v1
