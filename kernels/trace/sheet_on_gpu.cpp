#include <deque>

#include "kernels/runtime/error.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/sheet_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

const std::vector<int> block_sizes{64, 128, 192, 256, 384, 512};

class Tail final : public GpuKernel {
 public:
  Tail(const SheetProgram& sheet, const KernelConfig& config)
      : GpuKernel(signature_of(sheet.tail), config, emit_sheet_cuda(sheet, config), 0),
        lanes_(sheet.lanes()),
        staging_(sheet, tuning(), config.output_precision()) {
    check_shared_bytes(signature().name, staging_.bytes(), tuning());
  }

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t count = arguments.count;
    return {staging_.items > 0 ? blocks_for(count, staging_.items)
                               : blocks_for(count * lanes_, tuning().block_x),
            tuning().block_x, 1, staging_.bytes()};
  }
  void write_extras(const Arguments& /*arguments*/, std::byte* /*place*/) override {}
  bool scatters() const override { return staging_.items == 0; }

  size_t lanes_;
  Staging staging_;
};

KernelConfig config_for_head(const Program& head, KernelConfig config) {
  const int shared = config.tuning->shared;
  config.output = head.precision;
  config.over_bus = false;
  config.tuning = team_tuning(signature_of(head), config);
  config.tuning->shared = shared;
  return config;
}

/// Two launches, with the terms in global memory between them.
class CudaSheet final : public Kernel {
 public:
  CudaSheet(const SheetProgram& sheet, const KernelConfig& config)
      : Kernel(signature_of(sheet), config),
        head_(make_cuda_kernel(sheet.head, config_for_head(sheet.head, config))),
        tail_(sheet, config) {}

  std::optional<Occupancy> occupancy(size_t count) const override { return tail_.occupancy(count); }
  void set_parameters(std::span<const double> parameters) override {
    head_->set_parameters(parameters);
  }

  void call(const Arguments& arguments, const Stream& stream) override {
    const void* terms = queue_head(arguments, stream);
    tail_.call({{&terms, 1}, arguments.outputs, arguments.count}, stream);
  }

  void run(const Arguments& arguments) override {
    if (!transfer_) transfer_.emplace();
    transfer_->run(*this, arguments);
  }

 private:
  void queue(const Arguments& arguments, const Stream& stream) override {
    const profiler::Mute mute;
    const void* terms = queue_head(arguments, stream);
    tail_.launch({{&terms, 1}, arguments.outputs, arguments.count}, stream);
  }

  const void* queue_head(const Arguments& arguments, const Stream& stream) {
    Buffer& buffer = terms_for(stream);
    buffer.reserve(arguments.count * head_->output_row_bytes(0));
    void* terms = buffer.data();
    head_->launch({arguments.inputs, {&terms, 1}, arguments.count}, stream);
    return terms;
  }

  /// A transfer has two streams under way at once.
  Buffer& terms_for(const Stream& stream) {
    for (Buffer& buffer : terms_) {
      if (buffer.stream().handle() == stream.handle()) return buffer;
    }
    if (terms_.size() == 2) terms_.pop_front();
    return terms_.emplace_back(Memory::device, 0, stream);
  }

  std::unique_ptr<Kernel> head_;
  Tail tail_;
  std::deque<Buffer> terms_;
  std::optional<HostTransfer> transfer_;
};

}  // namespace

std::unique_ptr<Kernel> make_cuda_kernel(const SheetProgram& sheet, const KernelConfig& config) {
  return std::make_unique<CudaSheet>(sheet, config);
}

std::vector<Knob> sheet_knobs(const KernelConfig& config) {
  if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
  return {block_x_knob(block_sizes),
          registers_knob({0, 64, 96, 128, 168}),
          variant_knob({"staged", "direct"}),
          {"shared", &Tuning::shared, {0, 48}, {"all"}}};
}

Tuning default_gpu_tuning(const SheetProgram& sheet, const KernelConfig& config) {
  // The staged block with the fewest idle threads, or for a small batch the smallest.
  Tuning best{.block_x = 128, .variant = direct};
  double most_busy = 0.5;
  for (const int threads : std::span(block_sizes).first(4)) {
    const Tuning tuning{.block_x = threads, .variant = staged};
    const Staging staging(sheet, tuning, config.output_precision());
    const double busy = 1.0 * staging.items * sheet.lanes() / threads;
    if (busy <= most_busy || staging.bytes() > 48 << 10) continue;
    best = tuning;
    most_busy = config.batch <= 256 ? 1 : busy;
  }
  return best;
}

}  // namespace kinescope::trace
