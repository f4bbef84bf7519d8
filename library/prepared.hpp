#pragma once

#include "kernels/runtime/kernel.hpp"
#include "library/api.hpp"

namespace kinescope {
struct Workspace;
}

namespace kinescope::v1 {

/// The public enumerations list the same things in the same order, but the engine's u8 is -1.
inline kinescope::Precision own(Precision precision) {
  return static_cast<kinescope::Precision>(static_cast<int>(precision) - 1);
}

/// A kernel, and how a caller's arrays become its arguments.
struct Prepared {
  std::unique_ptr<Kernel> kernel;
  std::vector<Port> inputs{};
  std::vector<Port> outputs{};
  size_t items_a_row = 1;  ///< The kernel's, for each of the caller's: samples, or pixels.
  size_t samples = 1;
  std::function<void()> next_frame{};  ///< For a stage, whose noise differs from call to call.
  std::vector<std::string> part_names{};
  std::vector<std::string> warnings{};
  std::function<void(Prepared&, const Workspace&)> follow{};  ///< If it is live.
};

/// `config` holds what the context has chosen.
Prepared prepare(const Workspace& workspace, const std::string& operation,
                 const OperationOptions& options, KernelConfig config);

}  // namespace kinescope::v1
