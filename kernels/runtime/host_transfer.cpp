#include "kernels/runtime/host_transfer.hpp"

#include <algorithm>
#include <utility>

#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

constexpr size_t chunk_bytes = 16 << 20;

size_t aligned(size_t bytes) { return (bytes + 255) / 256 * 256; }

size_t staged_bytes(const Kernel& kernel, const Arguments& part) {
  const Signature& signature = kernel.signature();
  size_t bytes = 0;
  for (size_t i = 0; i < signature.inputs.size(); ++i) {
    bytes += aligned(part.rows_of(signature.inputs[i]) * kernel.input_row_bytes(i));
  }
  for (size_t i = 0; i < signature.outputs.size(); ++i) {
    bytes += aligned(part.rows_of(signature.outputs[i]) * kernel.output_row_bytes(i));
  }
  return bytes;
}

}  // namespace

void HostTransfer::Chunk::stage(const Kernel& kernel, const Arguments& whole, size_t from,
                                size_t count) {
  const profiler::Range range(profiler::Domain::copy, "stage inputs");
  const Signature& signature = kernel.signature();
  inputs.resize(whole.inputs.size());
  outputs.resize(whole.outputs.size());
  first = from;
  part = {inputs, outputs, count, whole.samples};
  const Arguments before{.count = first, .samples = whole.samples};

  staging.reserve(staged_bytes(kernel, part));
  std::byte* next = staging.data();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const size_t bytes = part.rows_of(signature.inputs[i]) * kernel.input_row_bytes(i);
    const size_t skipped = before.rows_of(signature.inputs[i]) * kernel.input_row_bytes(i);
    parallel_copy(next, static_cast<const char*>(whole.inputs[i]) + skipped, bytes);
    inputs[i] = std::exchange(next, next + aligned(bytes));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] = next;
    next += aligned(part.rows_of(signature.outputs[i]) * kernel.output_row_bytes(i));
  }
}

void HostTransfer::Chunk::receive(const Kernel& kernel, const Arguments& whole) const {
  const profiler::Range range(profiler::Domain::copy, "collect outputs");
  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t row = kernel.output_row_bytes(i);
    parallel_copy(static_cast<char*>(whole.outputs[i]) + first * row, outputs[i],
                  part.rows_of(kernel.signature().outputs[i]) * row);
  }
}

void HostTransfer::run(Kernel& kernel, const Arguments& arguments) {
  if (kernel.config().layout != Layout::batch_first) {
    throw Error("Only batch-first arrays can be copied from pageable memory.");
  }
  const size_t series = kernel.signature().has_series() ? arguments.samples : 1;
  const size_t series_bytes = kernel.bytes_held({.count = series, .samples = series});
  const size_t step = std::max<size_t>(chunk_bytes / (series_bytes + 1), 1) * series;
  if (arguments.count <= step || !kernel.signature().is_divisible()) {
    Chunk& only = chunks_[0];
    only.stage(kernel, arguments, 0, arguments.count);
    kernel.call(only.part, only.stream);
    return only.receive(kernel, arguments);
  }

  // Each turn sends one chunk, then collects the one before it.
  const size_t turns = (arguments.count + step - 1) / step;
  for (size_t turn = 0; turn <= turns; ++turn) {
    if (Chunk& next = chunks_[turn % 2]; turn < turns) {
      next.stage(kernel, arguments, turn * step, std::min(step, arguments.count - turn * step));
      kernel.launch(next.part, next.stream);
    }
    if (const Chunk& last = chunks_[1 - turn % 2]; turn > 0) {
      last.stream.synchronize();
      last.receive(kernel, arguments);
    }
  }
}

}  // namespace kinescope
