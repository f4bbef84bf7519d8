#pragma once

#include "kernels/runtime/kernel.hpp"
#include "kernels/runtime/typed_buffer.hpp"

namespace kinescope {

/// Writes the centres of a square grid's cells, on a parallelogram in a space of any dimension.
class Lattice {
 public:
  static constexpr size_t longest_side = 1024;

  struct Sheet {
    std::vector<double> corner;
    std::vector<double> across;  ///< The edge that a row runs along.
    std::vector<double> up;

    bool operator==(const Sheet&) const = default;
  };

  /// The configuration must be for f32.
  Lattice(size_t dimension, const KernelConfig& config, Stream stream);

  /// Some rows of a grid with `side` cells each way.
  void queue(const Sheet& sheet, size_t side, size_t first_row, size_t rows, float* points) const;

 private:
  Stream stream_;
  std::unique_ptr<Kernel> kernel_;
  TypedBuffer<float> row_numbers_;
};

}  // namespace kinescope
