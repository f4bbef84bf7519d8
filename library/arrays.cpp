#include "library/arrays.hpp"

#include <algorithm>

#include "engine/io/text.hpp"
#include "kernels/runtime/array.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "library/refusal.hpp"

namespace kinescope::v1 {
namespace {

std::string_view name_of(Precision precision) { return to_string(own(precision)); }

/// "(B, 7)".
std::string shape_for_any_batch(const Port& port) {
  std::vector<std::string> axes(port.item_shape.size());
  std::ranges::transform(port.item_shape, axes.begin(), [](size_t n) { return std::to_string(n); });
  if (port.batch_axis) axes.insert(axes.begin() + *port.batch_axis, "B");
  return formatted("({}{})", join(axes), axes.size() == 1 ? "," : "");
}

}  // namespace

std::vector<size_t> Port::shape(size_t batch) const {
  std::vector<size_t> axes = item_shape;
  if (batch_axis) axes.insert(axes.begin() + *batch_axis, batch);
  return axes;
}

size_t Port::size(size_t batch) const {
  return std::reduce(item_shape.begin(), item_shape.end(), batch_axis ? batch : 1,
                     std::multiplies());
}

Arrays::Arrays(std::string operation, const Prepared& prepared, Memory memory,
               std::optional<int> gpu)
    : operation_(std::move(operation)),
      memory_(memory),
      gpu_(gpu),
      items_a_row_(prepared.items_a_row),
      samples_(prepared.samples),
      is_picture_(prepared.kernel->signature().is_picture),
      inputs_(prepared.inputs.size()),
      outputs_(prepared.outputs.size()) {
  for (const auto* ports : {&prepared.inputs, &prepared.outputs}) {
    for (const Port& port : *ports)
      slots_.push_back({port, port.size(1), size_of(own(port.precision))});
  }
}

size_t Arrays::take(std::span<const Input> inputs, std::span<const Output> outputs) {
  check_count("inputs", inputs.size(), std::span(slots_).first(inputs_.size()));
  check_count("outputs", outputs.size(), std::span(slots_).last(outputs_.size()));
  auto slot = slots_.begin();
  for (const Input& input : inputs) slot++->given = input;
  for (const Output& output : outputs) slot++->given = output;
  const size_t batch = find_batch();
  for (Slot& each : slots_) check(each, batch);
  check_overlaps();
  return batch;
}

Arguments Arrays::arguments(size_t first, size_t rows) {
  auto slot = slots_.begin();
  const auto next = [&] {
    const Slot& it = *slot++;
    return static_cast<const std::byte*>(it.given.data) + first * it.width * it.number_bytes;
  };
  for (const void*& input : inputs_) input = next();
  for (void*& output : outputs_) output = const_cast<std::byte*>(next());
  return {inputs_, outputs_, rows * items_a_row_, samples_};
}

void Arrays::check_count(std::string_view kind, size_t given, std::span<const Slot> slots) const {
  if (given == slots.size()) return;
  std::vector<std::string> wanted;
  for (const Slot& slot : slots)
    wanted.push_back(formatted("'{}' {}", slot.port.name, shape_for_any_batch(slot.port)));
  refuse("{} was given {} {}, and needs {}: {}.", operation_, given, kind, slots.size(),
         join(wanted));
}

size_t Arrays::find_batch() const {
  for (const Slot& slot : slots_) {
    if (!slot.port.batch_axis || slot.width == 0) continue;
    if (slot.given.size % slot.width == 0) return slot.given.size / slot.width;
    refuse("{}: '{}' has {} numbers, and needs shape {}.", operation_, slot.port.name,
           slot.given.size, shape_for_any_batch(slot.port));
  }
  return 1;
}

void Arrays::check(Slot& slot, size_t batch) const {
  const auto& [port, width, number_bytes, given, located] = slot;
  const bool is_on_host = memory_ == Memory::host;
  if (given.size != (port.batch_axis ? batch : 1) * width) {
    refuse("{}: '{}' has {} numbers, and needs shape {}, which is {}.", operation_, port.name,
           given.size, shape_text(port.shape(batch)), port.size(batch));
  }
  if (given.precision != port.precision || given.memory != memory_) {
    refuse("{}: '{}' is {} on the {}, and needs to be {} on the {}, with shape {}.", operation_,
           port.name, name_of(given.precision), given.memory == Memory::host ? "host" : "device",
           name_of(port.precision), is_on_host ? "host" : "device", shape_text(port.shape(batch)));
  }
  if (given.size == 0) return;
  const size_t alignment = is_picture_ && !is_on_host ? 16 : number_bytes;
  if (given.data == nullptr) refuse("{}: '{}' is a null pointer.", operation_, port.name);
  if ((slot.address() & (alignment - 1)) != 0)
    refuse("{}: '{}' must start at a multiple of {} bytes.", operation_, port.name, alignment);
  if (!gpu_ || std::ranges::count(located, given.data) > 0) return;
  check_location(slot);
  std::shift_right(slot.located.begin(), slot.located.end(), 1);
  slot.located[0] = given.data;
}

/// A stray address would end the process, or every later CUDA call in it.
void Arrays::check_location(const Slot& slot) const {
  cudaPointerAttributes found{};
  CUDA_CHECK(cudaPointerGetAttributes, &found, slot.given.data);
  const auto complain = [&](std::string_view where, std::string_view wanted) {
    refuse("{}: '{}' is in {}, and needs to be in {}, with shape {}.", operation_, slot.port.name,
           where, wanted, shape_for_any_batch(slot.port));
  };
  const bool is_on_a_gpu = found.type == cudaMemoryTypeDevice;
  if (memory_ == Memory::host) {
    if (is_on_a_gpu) complain("a GPU's memory", "host memory");
  } else if (found.type == cudaMemoryTypeUnregistered) {
    complain("ordinary host memory", "device, managed or pinned memory");
  } else if (is_on_a_gpu && found.device != gpu_) {
    complain(formatted("GPU {}'s memory", found.device), formatted("GPU {}'s", *gpu_));
  }
}

void Arrays::check_overlaps() const {
  for (size_t i = inputs_.size(); i < slots_.size(); ++i) {
    const Slot& output = slots_[i];
    for (const Slot& other : std::span(slots_).first(i)) {
      if (std::max(output.address(), other.address()) >= std::min(output.end(), other.end()))
        continue;
      refuse("{}: the output '{}' overlaps '{}'. Give it an array of its own.", operation_,
             output.port.name, other.port.name);
    }
  }
}

}  // namespace kinescope::v1
