#pragma once

#include <span>

#include "kernels/runtime/kernel_config.hpp"
#include "kernels/runtime/occupancy.hpp"
#include "kernels/runtime/stream.hpp"

namespace kinescope {

struct Arguments {
  std::span<const void* const> inputs;  ///< In the order of the kernel's ports.
  std::span<void* const> outputs;
  size_t count = 0;  ///< Items in all.
  /// Items in each series, which divides `count`; or the steps of a kernel that repeats.
  size_t samples = 1;

  size_t rows_of(const Port& port) const {
    return port.rows == Rows::one ? 1 : port.rows == Rows::each_series ? count / samples : count;
  }
};

/// What a kernel takes, gives and costs.
struct Signature {
  std::string name;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  size_t operations = 0;  ///< Arithmetic instructions an item, or a step of one.
  bool repeats = false;   ///< Whether it takes steps, each from the outputs of the one before.
  /// If it steps each item until that is done, about how many steps that takes.
  std::optional<size_t> usual_steps{};
  /// Whether its items are the pixels of one picture, in rows of `samples`. Each then depends on
  /// its place or its neighbours.
  bool is_picture = false;

  /// Those of all an item's steps.
  size_t operations_an_item(size_t samples) const;
  bool has_loop() const { return repeats || usual_steps; }
  bool has_series() const;
  /// Whether a part of the batch gives the matching part of each output.
  bool is_divisible() const;
};

/// Compiled code, ready to launch. Use it from one thread and on one stream at a time, and keep it
/// until its work is done.
class Kernel {
 public:
  /// The configuration must hold its tuning.
  Kernel(Signature signature, KernelConfig config)
      : signature_(std::move(signature)), config_(std::move(config)) {}
  virtual ~Kernel() = default;

  const Signature& signature() const { return signature_; }
  const KernelConfig& config() const { return config_; }
  const Tuning& tuning() const { return *config_.tuning; }
  Precision input_precision(size_t input) const;
  Precision output_precision(size_t output) const;
  size_t input_row_bytes(size_t input) const;
  size_t output_row_bytes(size_t output) const;
  /// All that a launch reads and writes.
  size_t bytes_moved(const Arguments& arguments) const;
  /// The size of its arrays, which may be past what a size_t holds.
  double bytes_held(const Arguments& arguments) const;
  /// What a launch of `count` items asks of a GPU.
  virtual std::optional<Occupancy> occupancy(size_t /*count*/) const { return std::nullopt; }

  /// Queues work on arrays that the device can reach: on a GPU, device or pinned memory.
  void launch(const Arguments& arguments, const Stream& stream);
  /// Launches, and returns as soon as the host can read the outputs.
  virtual void call(const Arguments& arguments, const Stream& stream) { launch(arguments, stream); }
  /// Works on arrays in ordinary host memory, of any size, and returns when they are filled.
  virtual void run(const Arguments& arguments) { launch(arguments, Stream(Device::cpu)); }

  /// New values for a kernel's first live parameters. The tree's come first, if they are live.
  virtual void set_parameters(std::span<const double> /*parameters*/) {}

  /// For a kernel that needs a world: another world, field or mounting, for the same robot. Work
  /// that it has queued must be done.
  virtual void follow(const Subject& /*subject*/) {}

 private:
  virtual void queue(const Arguments& arguments, const Stream& stream) = 0;

  Signature signature_;
  KernelConfig config_;
};

}  // namespace kinescope
