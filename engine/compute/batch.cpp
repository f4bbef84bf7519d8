#include "engine/compute/batch.hpp"

#include <algorithm>
#include <cstring>

#include "engine/compute/inputs.hpp"
#include "kernels/runtime/error.hpp"
#include "kernels/runtime/host_memory.hpp"

namespace kinescope {

void Batch::include(std::span<const size_t> shape, size_t item_axes) {
  const size_t count = shape.size() - std::min(item_axes, shape.size());
  if (is_single()) axes_.assign(count, 1);
  for (size_t axis = 0; count == axes_.size() && axis < count; ++axis) {
    if (axes_[axis] == 1) axes_[axis] = shape[axis];
  }
}

Array Batch::read(const NpzReader& file, const std::string& name,
                  const std::vector<size_t>& item_shape) const {
  std::vector<size_t> wanted = axes();
  const size_t count = wanted.size();
  wanted.insert(wanted.end(), item_shape.begin(), item_shape.end());
  std::vector<size_t> shape = file.shape(name);
  if (shape == item_shape) shape.insert(shape.begin(), count, 1);
  bool fits = shape.size() == wanted.size();
  for (size_t axis = 0; fits && axis < shape.size(); ++axis)
    fits = shape[axis] == wanted[axis] || (axis < count && shape[axis] == 1);
  if (!fits) {
    throw Error("{}: '{}' has shape {}, and needs {}, with the batch first, or {} for all of it.",
                file.path().string(), name, shape_text(file.shape(name)), shape_text(wanted),
                shape_text(item_shape));
  }
  Array array = real_numbers(file, name);
  array.reshape(shape);
  return array;
}

Array Batch::filled(Array array) const {
  for (size_t axis = axes_.size(); axis-- > 0;) {
    std::vector<size_t> shape = array.shape();
    if (std::exchange(shape[axis], axes_[axis]) == axes_[axis]) continue;
    const size_t each = size_of(array.precision());
    check_host_room(byte_count(shape, each));
    Array grown(shape, array.precision());
    const size_t block = byte_count(std::span(shape).subspan(axis + 1), each);
    for (size_t i = 0; i * block < grown.bytes(); ++i)
      std::memcpy(grown.data() + i * block, array.data() + i / axes_[axis] * block, block);
    array = std::move(grown);
  }
  return array;
}

}  // namespace kinescope
