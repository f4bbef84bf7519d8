#include "kernels/runtime/host_transfer.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr size_t chunk_bytes = 16 << 20;
constexpr size_t alignment = 256;

/// One core copies at a fifth of the bus's rate.
void parallel_copy(void* to, const void* from, size_t bytes) {
  constexpr size_t grain = 256 << 10;
  const auto copy = [&](const tbb::blocked_range<size_t>& part) {
    std::memcpy(static_cast<char*>(to) + part.begin(),
                static_cast<const char*>(from) + part.begin(), part.size());
  };
  const tbb::blocked_range<size_t> all(0, bytes, grain);
  if (all.is_divisible()) {
    tbb::parallel_for(all, copy);
  } else if (bytes > 0) {
    copy(all);
  }
}

}  // namespace

void HostTransfer::Chunk::send(Kernel& kernel, const Arguments& whole) {
  const Signature& signature = kernel.signature();
  inputs.resize(whole.inputs.size());
  outputs.resize(whole.outputs.size());
  const Arguments part{inputs, outputs, count, whole.samples};
  const Arguments before{.count = first, .samples = whole.samples};
  staging.reserve(kernel.bytes_moved(part) + alignment * (inputs.size() + outputs.size()));

  std::byte* next = staging.data();
  const auto take = [&](size_t bytes) {
    return std::exchange(next, next + (bytes + alignment - 1) / alignment * alignment);
  };
  for (size_t i = 0; i < inputs.size(); ++i) {
    const size_t bytes = part.rows_of(signature.inputs[i]) * kernel.input_row_bytes(i);
    const size_t skipped = before.rows_of(signature.inputs[i]) * kernel.input_row_bytes(i);
    std::byte* place = take(bytes);
    parallel_copy(place, static_cast<const char*>(whole.inputs[i]) + skipped, bytes);
    inputs[i] = place;
  }
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = take(count * kernel.output_row_bytes(i));
  kernel.launch(part, stream);
}

void HostTransfer::Chunk::receive(const Kernel& kernel, const Arguments& whole) {
  if (count == 0) return;
  stream.synchronize();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t row = kernel.output_row_bytes(i);
    parallel_copy(static_cast<char*>(whole.outputs[i]) + first * row, outputs[i], count * row);
  }
  count = 0;
}

void HostTransfer::run(Kernel& kernel, const Arguments& arguments) {
  if (kernel.config().layout != Layout::batch_first) {
    throw Error("Only batch-first arrays can be copied from pageable memory.");
  }
  const size_t series_bytes =
      kernel.bytes_moved({.count = arguments.samples, .samples = arguments.samples});
  const size_t step = std::max<size_t>(chunk_bytes / (series_bytes + 1), 1) * arguments.samples;

  for (Chunk& chunk : chunks_) chunk.count = 0;  // An earlier run may have thrown.
  for (size_t first = 0; first < arguments.count; first += step) {
    Chunk& chunk = chunks_[first / step % 2];
    chunk.receive(kernel, arguments);
    chunk.first = first;
    chunk.count = std::min(step, arguments.count - first);
    chunk.send(kernel, arguments);
  }
  for (Chunk& chunk : chunks_) chunk.receive(kernel, arguments);
}

}  // namespace kinescope
