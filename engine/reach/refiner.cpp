#include "engine/reach/refiner.hpp"

#include "kernels/reach/entries.hpp"

namespace kinescope {

std::array<double, 16> matrix_of(const Placement& pose) {
  std::array<double, 16> matrix{};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      matrix[4 * row + column] = pose.rotation[column][row];
    matrix[4 * row + 3] = pose.translation[row];
  }
  matrix.back() = 1;
  return matrix;
}

Refiner::Refiner(const Subject& subject, int threads)
    : kernel_(refinement_entry().prepare(subject, {.threads = threads})) {}

std::vector<Miss> Refiner::refine(std::span<const double> poses, std::span<double> q,
                                  int most_steps, double turn_weight) {
  std::vector<Miss> misses(poses.size() / 16);
  kernel_->set_parameters(std::array{1.0 * most_steps, turn_weight});
  kernel_->run({std::array<const void*, 2>{q.data(), poses.data()},
                std::array<void*, 2>{q.data(), misses.data()}, misses.size()});
  return misses;
}

}  // namespace kinescope
