#include <deque>

#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/sheet_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

const std::vector<int> item_counts{1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 128};

size_t enough(size_t work, size_t each) { return (work + each - 1) / each; }

class Tail final : public GpuKernel {
 public:
  Tail(const SheetProgram& sheet, const KernelConfig& config, const SheetBlock& block)
      : GpuKernel(signature_of(sheet.tail), config, emit_sheet_cuda(sheet, config), 0),
        block_(block),
        turns_(enough(block.items * sheet.lanes(), tuning().block_x)) {}

 private:
  /// While multiprocessors would idle, blocks share an item's lanes.
  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t groups = blocks_for(arguments.count, block_.items);
    const size_t wanted = enough(multiprocessors() * 512 / tuning().block_x, groups);
    const size_t shares = block_.stages_outputs ? 1 : enough(turns_, enough(turns_, wanted));
    return {groups * shares, tuning().block_x, 1, block_.bytes()};
  }
  void write_extras(const Arguments& /*arguments*/, std::byte* /*place*/) override {}
  bool scatters() const override { return !block_.stages_outputs; }

  SheetBlock block_;
  size_t turns_;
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
  CudaSheet(const SheetProgram& sheet, const KernelConfig& config, const SheetBlock& block)
      : Kernel(signature_of(sheet), config),
        head_(make_cuda_kernel(sheet.head, config_for_head(sheet.head, config))),
        tail_(sheet, config, block) {}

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
  const SheetBlock block(sheet, *config.tuning, config.output_precision());
  check_shared_bytes(sheet.head.name, block.bytes(), *config.tuning);
  return std::make_unique<CudaSheet>(sheet, config, block);
}

std::vector<Knob> sheet_knobs(const KernelConfig& config) {
  if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
  return {block_x_knob({64, 128, 256}),
          items_knob(item_counts),
          registers_knob({0, 128, 168}),
          variant_knob({"staged", "shared", "global"}),
          {"shared", &Tuning::shared, {0, 48}, {"all"}}};
}

Tuning default_gpu_tuning(const SheetProgram& sheet, const KernelConfig& config) {
  Tuning best{.variant = in_global};
  for (const int variant : {all_shared, terms_shared}) {
    // The fewest items that keep most threads busy, within what any GPU gives a block.
    double most_busy = 0;
    for (const int items : item_counts) {
      const Tuning tuning{.items = items, .variant = variant};
      const size_t lanes = items * sheet.lanes();
      if (SheetBlock(sheet, tuning, config.output_precision()).bytes() > 48 << 10) break;
      const double busy = 1.0 * lanes / (enough(lanes, tuning.block_x) * tuning.block_x);
      if (busy < 1.1 * most_busy) continue;
      best = tuning;
      most_busy = config.batch <= 256 ? 1 : busy;
    }
    if (most_busy > 0.7) break;
  }
  return best;
}

}  // namespace kinescope::trace
