// Kinescope's kernels, for your own program: load a Robot, have a Context prepare an Operation for
// it, and run that on your arrays. docs/library.md is the manual.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

struct CUstream_st;  ///< A cudaStream_t points to one.

#define KINESCOPE_API __attribute__((visibility("default")))

namespace kinescope {
#ifndef KINESCOPE_OWN_SOURCE  // There, `kinescope` has other things with these names.
inline
#endif
    namespace v1 {

/// Every refusal and fault. Its text names the cause and the cure.
class KINESCOPE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Robots

/// In a link's frame, as a URDF has it.
struct Inertial {
  double mass;
  std::array<double, 3> centre;
  std::array<double, 6> inertia;  ///< ixx, ixy, ixz, iyy, iyz and izz, about the centre.
};

/// x, y, z, roll, pitch and yaw.
using Origin = std::array<double, 6>;

/// What is left out is as the robot's files or the workspace have it.
struct RobotOptions {
  bool floating = false;  ///< Frees the base.
  std::string srdf{};
  std::string limits{};  ///< A MoveIt joint_limits.yaml.
  std::vector<std::string> package_paths{};
  std::map<std::string, std::string> xacro_arguments{};
  std::string group{};              ///< The SRDF group that inverse kinematics may move.
  std::string tool{};               ///< A link's name.
  std::optional<double> payload{};  ///< A point mass at the tool, in kg.
  std::optional<std::array<double, 3>> gravity{};
  std::string scene{};           ///< A planning scene, a mesh, a cloud or a shipped scene's name.
  std::optional<Origin> base{};  ///< Where the root link is mounted.
  std::optional<Origin> tool_offset{};                    ///< In the tool's link.
  std::optional<std::array<double, 3>> payload_centre{};  ///< In the tool's frame.
  std::map<std::string, Inertial> inertials{};            ///< By link, in place of the URDF's.
  std::map<std::string, double> rotor_inertias{};         ///< By joint, as felt there.
};

/// A joint with coordinates of its own, and their places in a row of q and of v, a or tau.
struct Joint {
  std::string name;
  std::string type;  ///< As in URDF: "revolute", "floating" and so on.
  std::size_t position_index, position_count;
  std::size_t velocity_index, velocity_count;
};

/// One that no file gives is infinite.
struct Limits {
  double lower, upper, velocity, acceleration, jerk, effort;
};

/// It never changes, so threads and contexts may share it. Copies are cheap.
class KINESCOPE_API Robot {
 public:
  /// `source` is a URDF, a xacro file, a workspace file or a gallery name.
  explicit Robot(const std::string& source, const RobotOptions& options = {});
  /// A copy with other settings. It takes none of the options that come before `group`.
  Robot with(const RobotOptions& changes) const;

  std::string name() const;
  std::size_t position_count() const;
  std::size_t velocity_count() const;
  std::vector<Joint> joints() const;
  std::vector<Limits> limits() const;  ///< One for each velocity coordinate.
  std::vector<std::string> links() const;
  std::string tool() const;
  std::vector<double> home() const;
  std::vector<std::string> warnings() const;

 private:
  friend class Context;
  friend class Operation;
  struct State;
  std::shared_ptr<const State> state_;
};

// Arrays

enum class Precision { u8, f16, f32, f64 };
enum class Memory { host, device };

/// Numbers that lie together, and that stay yours. Use it as an Input or an Output.
template <class Void>
struct View {
  /// Of a std::vector, a std::array, a std::span, an Eigen matrix or the like.
  template <class Numbers, class = std::enable_if_t<
                               std::is_pointer_v<decltype(std::data(std::declval<Numbers&>()))>>>
  View(Numbers&& numbers) : View(std::data(numbers), std::size(numbers)) {}

  template <class Number>
  View(Number* first, std::size_t count, Memory where = Memory::host)
      : View(first, count, where, precision_of(first)) {}

  /// For f16, which has no standard type.
  View(Void* first, std::size_t count, Memory where, Precision type)
      : data(first), size(count), memory(where), precision(type) {}

  /// One operation's output is another's input.
  template <class Other>
  View(const View<Other>& other) : View(other.data, other.size, other.memory, other.precision) {}

  Void* data;
  std::size_t size;  ///< In numbers.
  Memory memory;
  Precision precision;

 private:
  static Precision precision_of(const std::uint8_t*) { return Precision::u8; }
  static Precision precision_of(const float*) { return Precision::f32; }
  static Precision precision_of(const double*) { return Precision::f64; }
};

using Input = View<const void>;
using Output = View<void>;

/// Memory that the GPU can reach: its own, managed or pinned.
template <class Number>
std::conditional_t<std::is_const_v<Number>, Input, Output> on_device(Number* first,
                                                                     std::size_t count) {
  return {first, count, Memory::device};
}

/// One of an operation's arrays. Its last axis varies fastest.
struct KINESCOPE_API Port {
  std::string name;
  Precision precision;
  std::vector<std::size_t> item_shape;    ///< Its axes other than the batch.
  std::optional<std::size_t> batch_axis;  ///< None for a reduction's result, and for a picture.

  std::vector<std::size_t> shape(std::size_t batch) const;
  std::size_t size(std::size_t batch) const;
};

// Operations

enum class Layout { batch_first, batch_last };
enum class Convention { pinocchio, mujoco };
enum class Wrench { none, at_frame, at_each_link };

/// A setting that only some operations have: {"dt", 0.001}, or {"goal", {0.5, 0, 0.4}}.
struct Parameter {
  Parameter(std::string called, double number) : name(std::move(called)), numbers{number} {}
  Parameter(std::string called, std::vector<double> several)
      : name(std::move(called)), numbers(std::move(several)) {}

  std::string name;
  std::vector<double> numbers;
};

struct OperationOptions {
  Memory memory = Memory::host;  ///< Host arrays go to `run`, and device arrays to `launch`.
  Precision precision = Precision::f64;
  std::optional<Precision> output_precision{};  ///< If it differs.
  bool fast_math = false;
  Layout layout = Layout::batch_first;
  std::size_t batch = 1024;  ///< The size to tune for. Every other size works too.
  std::string frame{};       ///< A link's name. The robot's tool unless given.
  Wrench wrench = Wrench::none;
  Convention convention = Convention::pinocchio;
  std::size_t samples = 0;           ///< Of a trajectory, or the steps of a rollout.
  std::vector<std::size_t> shape{};  ///< Of the first input's items, if the robot does not fix it.
  std::vector<Parameter> parameters{};
  unsigned seed = 0;
  bool live = false;  ///< Lets it `follow` changes to its robot, at some cost in speed.
};

/// Compiled code. Use it from one thread and on one stream at a time, and keep it until its work
/// is done and the graphs that captured it are no longer launched.
class KINESCOPE_API Operation {
 public:
  Operation(Operation&&) noexcept;
  Operation& operator=(Operation&&) noexcept;
  ~Operation();

  const std::vector<Port>& inputs() const;
  const std::vector<Port>& outputs() const;
  /// What a collision operation's `pair` indexes.
  std::vector<std::string> part_names() const;
  /// About shapes that stand in for the robot's own.
  std::vector<std::string> warnings() const;

  /// Takes up a robot that `Robot::with` made of its own, and compiles nothing. A graph that
  /// captured it before must be captured again.
  void follow(const Robot& changed);

  /// Works on host arrays, in the order of the ports, and returns when the outputs are filled. The
  /// arrays' sizes give the batch.
  void run(std::initializer_list<Input> inputs, std::initializer_list<Output> outputs);
  void run(const std::vector<Input>& inputs, const std::vector<Output>& outputs);

  /// Queues the work on device arrays. It never waits or takes GPU memory, so a graph can capture
  /// it.
  void launch(std::initializer_list<Input> inputs, std::initializer_list<Output> outputs,
              CUstream_st* stream);
  void launch(const std::vector<Input>& inputs, const std::vector<Output>& outputs,
              CUstream_st* stream);

 private:
  friend class Context;
  struct State;
  explicit Operation(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Contexts

enum class Device { cpu, cuda };

struct ContextOptions {
  Device device = Device::cpu;
  std::optional<int> gpu{};  ///< The calling thread's current CUDA device unless given.
  int threads = 0;           ///< The most that an operation uses on the CPU. Zero is every core.
};

/// Where operations run. It never changes, and its operations may outlive it.
class KINESCOPE_API Context {
 public:
  explicit Context(const ContextOptions& options = {});

  /// Does all the compiling, or reads the cache.
  Operation prepare(const Robot& robot, const std::string& operation,
                    const OperationOptions& options = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

KINESCOPE_API std::vector<std::string> operation_names();

/// Zero if CUDA cannot be used. The first call starts its driver.
KINESCOPE_API int gpu_count();

}  // namespace v1
}  // namespace kinescope
