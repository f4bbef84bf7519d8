#pragma once

#include <filesystem>
#include <map>

#include "engine/formats/field.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {

/// A number for each time, or NaN where the file has none.
using Column = std::vector<double>;

/// It is about the whole file, so a parser adds no place to it.
struct TooLong : Error {
  using Error::Error;
};

/// A file on its way in.
struct Incoming {
  const std::filesystem::path& path;
  const Tree& tree;
  Field bare = position;  ///< What a CSV column holds if it has only a joint's name.

  /// Only a simulation's inputs have a use for one.
  bool takes_wrench() const { return bare == effort; }
  /// Throws TooLong if that many samples of this robot are more than are read.
  void check_samples(size_t count) const;
};

/// What a file says about a robot's joints, with nothing filled in.
struct Readings {
  std::filesystem::path path;
  /// Wider than a double, whose stamps from 1970 are too coarse to take differences of.
  std::vector<long double> time{};
  std::array<std::map<int, Column>, 5> columns{};  ///< By field, then by index into its row.
  std::vector<size_t> lines{};                     ///< Of each row, in a CSV file.
  bool is_sparse = false;  ///< Its joints need not share their times, so it has gaps by design.
  std::vector<std::string> unknown{};  ///< Names that are not the robot's.
  std::vector<std::string> notes{};

  /// "log.csv, line 12".
  std::string place(size_t row) const;
  /// Throws Error if the column has a gap, and the file is not sparse.
  void require_whole(const Column& column, const Coordinate& coordinate, Field field) const;
  /// Leaves no empty row or column, and times that rise, in seconds. Throws Error.
  void tidy();
};

Readings read_as_csv(const Incoming& in);
Readings read_as_npz(const Incoming& in);
Readings read_as_json(const Incoming& in);
Readings read_as_yaml(const Incoming& in);

}  // namespace kinescope::formats
