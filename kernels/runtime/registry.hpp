#pragma once

#include <memory>

#include "kernels/dynamics/tree.hpp"
#include "kernels/field/field.hpp"
#include "kernels/reach/reaching.hpp"
#include "kernels/runtime/compile.hpp"
#include "kernels/runtime/kernel.hpp"

namespace kinescope {

struct World;
namespace portable {
struct Drafter;
}
namespace rays {
struct Sight;
}

/// What the `wrench` input holds, in kernels that can take one.
enum class Wrenches { none, at_frame, at_each_link };

/// What a kernel is compiled for.
struct Subject {
  const Tree& tree;
  int frame = 0;  ///< The link that `pose` reports and that a wrench acts on.
  Wrenches wrenches = Wrenches::none;
  Convention convention = Convention::pinocchio;

  // Each kernel that takes one of these has a sample value for it.
  std::vector<size_t> item_shape{};  ///< Of a row of a vector kernel's input.
  std::optional<double> number{};    ///< The scalar, exponent, length or time step.

  Reaching reaching{};
  std::shared_ptr<const World> world{};
  std::optional<Field> field{};
  std::shared_ptr<const rays::Sight> sight{};
};

/// For kernels whose code grows as the square or the cube of a robot's size.
inline constexpr int most_freedoms = 128;

enum class Family { robot, vector, stage, rays };

struct KernelEntry {
  template <class Result>
  using Step = std::function<Result(const Subject&, const KernelConfig&)>;

  std::string name;
  std::string summary;
  Family family = Family::robot;
  bool needs_inertia = false;
  bool needs_world = false;  ///< Whether it reads the robot's shapes or the scene.
  bool inverts_mass = false;
  bool is_square = false;     ///< Whether its work grows as the square of the robot's size.
  bool is_cubic = false;      ///< Whether its output grows as the cube of that.
  double error_growth = 1;    ///< How much more of f32's rounding it may show than a plain kernel.
  std::string number_name{};  ///< What the subject's number is to it, if it takes one.
  size_t item_axes = 0;       ///< The most axes of the subject's item shape that it takes.

  std::function<Signature(const Subject&)> signature;
  std::function<std::vector<Knob>(const KernelConfig&)> knobs;
  Step<Tuning> default_tuning;
  // These two need a configuration that holds its tuning.
  Step<CompileRequest> cuda_source;
  Step<std::unique_ptr<Kernel>> build;
  std::shared_ptr<const portable::Drafter> drafter{};  ///< If a generated header can hold it.

  /// Does all the compiling, so that a launch does none. Throws Error, with the reason, if the
  /// configuration's own tuning is impossible. An impossible stored one gives way to the default.
  std::unique_ptr<Kernel> prepare(const Subject& subject, KernelConfig config) const;
  /// The plain f64 kernel that others are checked against.
  std::unique_ptr<Kernel> reference(const Subject& subject) const;
  /// The largest error that passes, relative to an output's largest number.
  double tolerance(const KernelConfig& config) const;
};

/// Every kernel. The commands, the panels, the tuner and the device tests all walk this list.
const std::vector<KernelEntry>& registry();

/// Throws Error with the known names.
const KernelEntry& find_kernel(std::string_view name);

}  // namespace kinescope
