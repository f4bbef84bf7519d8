#pragma once

#include "engine/io/npz.hpp"

namespace kinescope {

/// The leading axes that a file's arrays share. An array may lack them all, or have a length of one
/// on any, and then serves for each place there.
class Batch {
 public:
  /// Takes in an array whose items have that many axes. The first that has more sets how many the
  /// batch has.
  void include(std::span<const size_t> shape, size_t item_axes);

  /// Whether no array has any.
  bool is_single() const { return axes_.empty(); }
  /// A single item is a batch of one.
  std::vector<size_t> axes() const { return is_single() ? std::vector<size_t>{1} : axes_; }

  /// The array with as many axes as the batch and an item have. Throws Error unless it fits them.
  Array read(const NpzReader& file, const std::string& name,
             const std::vector<size_t>& item_shape) const;
  /// Repeats such an array until it fills the batch.
  Array filled(Array array) const;

 private:
  std::vector<size_t> axes_;
};

}  // namespace kinescope
