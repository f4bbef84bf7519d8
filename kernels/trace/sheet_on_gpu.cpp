#include <deque>

#include "kernels/runtime/fixed_scratch.hpp"
#include "kernels/runtime/gpu_kernel.hpp"
#include "kernels/runtime/profiler.hpp"
#include "kernels/trace/cuda_kernel.hpp"
#include "kernels/trace/launch_shapes.hpp"
#include "kernels/trace/sheet_kernel.hpp"
#include "kernels/trace/sheet_source.hpp"
#include "kernels/trace/traced_kernel.hpp"

namespace kinescope::trace {
namespace {

const std::vector<int> item_counts{1, 2, 3, 5, 7, 10, 13, 16, 32, 64, 128};

class Tail final : public GpuKernel {
 public:
  Tail(const SheetProgram& sheet, const KernelConfig& config)
      : GpuKernel(signature_of(sheet.tail), config, emit_sheet_cuda(sheet, config), 0),
        sections_(sheet.sections()),
        turns_(enough(tuning().items * sheet.lanes(), tuning().block_x)),
        shared_bytes_(shared_bytes(sheet, tuning())) {}

 private:
  LaunchShape shape_for(const Arguments& arguments) const override {
    const size_t jobs = blocks_for(arguments.count, tuning().items) * sections_;
    const int threads = tuning().block_x;
    return {sheet_blocks(multiprocessors(), jobs, turns_, threads), threads, 1, shared_bytes_};
  }
  void write_extras(const Arguments& /*arguments*/, std::byte* /*place*/) override {}
  bool scatters() const override { return true; }

  size_t sections_;
  size_t turns_;
  size_t shared_bytes_;
};

/// Two launches, with the terms in global memory between them.
class CudaSheet final : public Kernel, public FixedScratch {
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

  size_t fix_scratch(const Stream& stream) override {
    const size_t row = head_->output_row_bytes(0);
    const size_t bytes = std::clamp<size_t>(config().batch * row, 4 << 20, 256 << 20);
    const size_t items =
        enough(bytes, 16 * row) * 16;  // So that each part is aligned as the first.
    terms_for(stream).reserve(items * row);
    stream.synchronize();
    return items;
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

size_t shared_bytes(const SheetProgram& sheet, const Tuning& tuning) {
  return tuning.variant == terms_shared
             ? tuning.items * sheet.term_count() * size_of(sheet.tail.precision)
             : 0;
}

KernelConfig config_for_head(const Program& head, KernelConfig config) {
  const int shared = config.tuning->shared;
  config.output = head.precision;
  config.over_bus = false;
  config.tuning = team_tuning(signature_of(head), config);
  config.tuning->shared = shared;
  return config;
}

std::unique_ptr<Kernel> make_cuda_kernel(const SheetProgram& sheet, const KernelConfig& config) {
  check_shared_bytes(sheet.head.name, shared_bytes(sheet, *config.tuning), *config.tuning);
  return std::make_unique<CudaSheet>(sheet, config);
}

std::vector<Knob> sheet_knobs(const KernelConfig& config) {
  if (config.device == Device::cpu) return {threads_knob(config.most_threads())};
  return {block_x_knob({64, 128, 256}),
          items_knob(item_counts),
          registers_knob({0, 128, 168}),
          variant_knob({"shared", "global"}),
          {"shared", &Tuning::shared, {0, 48}, {"all"}}};
}

Tuning default_gpu_tuning(const SheetProgram& sheet, const KernelConfig& config) {
  const bool is_wide = sheet.lanes() > 512;
  Tuning tuning{.block_x = is_wide ? 256 : 128,
                .registers = is_wide || sheet.tail.precision == Precision::f64 ? 0 : 168};
  // Any GPU gives a block 48 KB.
  if (shared_bytes(sheet, tuning) > 48 << 10) tuning.variant = terms_global;
  // Each block waits for its terms once, which costs about one turn of its threads.
  const auto time_of = [&](int items) {
    const double waves = std::max(1.0, config.batch / (400.0 * items));
    return waves * (enough(items * sheet.lanes(), tuning.block_x) + 1);
  };
  for (const int items : item_counts) {
    if (items * sheet.lanes() > 1024 || shared_bytes(sheet, {.items = items}) > 36 << 10) break;
    if (time_of(items) < time_of(tuning.items)) tuning.items = items;
  }
  return tuning;
}

}  // namespace kinescope::trace
