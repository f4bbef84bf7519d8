#pragma once

#include <limits>

#include "engine/io/npz.hpp"
#include "kernels/runtime/registry.hpp"

namespace kinescope {

/// A file's arrays, checked against a kernel's ports and in their order.
struct Inputs {
  Signature signature;
  std::vector<Array> arrays;
  std::vector<size_t> batch;  ///< The axes that count items.
  bool is_single = false;     ///< The file has no batch axis, so the first of those is made up.
  std::vector<std::string> notes;

  std::vector<size_t> shape_of(const Port& output) const;
};

/// Gives the robot's home, which can take a search. It is called only if the file lacks a joint.
using FindHome = std::function<std::vector<double>()>;

// Each completes the subject from the file, and throws Error on a wrong shape.
Inputs read_robot_inputs(const KernelEntry& entry, Subject& subject, const NpzReader& file,
                         const FindHome& find_home);
Inputs read_vector_inputs(const KernelEntry& entry, Subject& subject, const NpzReader& file);

/// Throws Error unless the file's array is real.
Array real_numbers(const NpzReader& file, const std::string& name);
double one_number(const NpzReader& file, const std::string& name);
void check_shape(const NpzReader& file, const std::string& name, const Array& array,
                 const std::vector<size_t>& wanted);

/// The first row that has a number outside (above, infinity).
std::optional<size_t> first_bad_row(const Array& array,
                                    double above = -std::numeric_limits<double>::infinity());

}  // namespace kinescope
