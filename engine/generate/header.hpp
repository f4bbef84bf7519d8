#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "kernels/runtime/registry.hpp"

namespace kinescope {

struct Workspace;

struct HeaderOptions {
  /// With none, those of `usual_operations` that the robot can have.
  std::vector<std::string> operations{};
  std::optional<std::string> name_space{};  ///< From the robot's name unless given.
  /// Its precision, fast maths and layout count. So do its stored tunings, if its device is a GPU.
  KernelConfig config{.precision = Precision::f32};
  /// The sizes that launchers suit. With none, a small one, a large one, and each that is tuned.
  std::vector<size_t> batches{};
  Convention convention = Convention::pinocchio;
  Wrenches wrenches = Wrenches::none;
  /// What is compiled in, by kernels' `number_name`. Those that step need a "dt".
  std::map<std::string, double> numbers{{"margin", 0.05}, {"relaxation", 1e-6}};
  unsigned seed = 0;  ///< Of inverse kinematics' further starts.
};

struct HeaderReport {
  std::string name_space;
  std::vector<std::string> operations;
  std::vector<std::string> tuned;  ///< Those that have a stored tuning.
  std::vector<std::string> notes;
  size_t bytes = 0;
};

const std::vector<std::string>& usual_operations();
/// Why no header can have that kernel, or empty.
std::string why_not_portable(const KernelEntry& entry);

/// Writes a header that needs nothing of Kinescope's. Throws Error, naming an operation that it
/// cannot have.
HeaderReport write_header(const std::filesystem::path& path, const Workspace& workspace,
                          const HeaderOptions& options);

}  // namespace kinescope
