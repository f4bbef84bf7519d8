#pragma once

#include <span>
#include <vector>

#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/kernel_config.hpp"
#include "kernels/runtime/stream.hpp"

namespace kinescope {

struct Arguments {
  std::span<const void* const> inputs;  ///< In the order of the kernel's ports.
  std::span<void* const> outputs;
  size_t count = 0;    ///< Items in all.
  size_t samples = 1;  ///< Items in each series. It divides `count`.

  size_t rows_of(const Port& port) const { return port.per_series ? count / samples : count; }
};

/// What a kernel takes, gives and costs.
struct Signature {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  int operations = 0;  ///< Arithmetic instructions an item.

  bool has_series() const;
};

/// Compiled code, ready to launch. Use it from one thread at a time.
class Kernel {
 public:
  Kernel(Signature signature, KernelConfig config)
      : signature_(std::move(signature)), config_(std::move(config)) {}
  virtual ~Kernel() = default;

  const Signature& signature() const { return signature_; }
  const KernelConfig& config() const { return config_; }
  size_t input_row_bytes(size_t input) const;
  size_t output_row_bytes(size_t output) const;
  /// All that a launch reads and writes.
  size_t bytes_moved(const Arguments& arguments) const;

  /// Queues work on arrays that the device can reach: on a GPU, device or pinned memory.
  virtual void launch(const Arguments& arguments, const Stream& stream) = 0;
  /// Works on arrays in ordinary host memory, of any size, and returns when they are filled.
  virtual void run(const Arguments& arguments) = 0;
  /// New values for a kernel prepared with live parameters.
  virtual void set_parameters(std::span<const double> parameters) = 0;

 private:
  Signature signature_;
  KernelConfig config_;
};

}  // namespace kinescope
