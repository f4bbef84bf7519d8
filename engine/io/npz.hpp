#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "kernels/runtime/array.hpp"

struct zip;

namespace kinescope {

/// A NumPy archive, compressed or not. Only the arrays that are asked for are read.
class NpzReader {
 public:
  explicit NpzReader(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<std::string>& names() const { return names_; }
  bool has(std::string_view name) const;

  /// It reads none of the array's data.
  std::vector<size_t> shape(const std::string& name) const;
  Array numbers(const std::string& name) const;
  /// The same, but that uint8 stays as it is.
  Array numbers_or_bytes(const std::string& name) const;
  std::vector<std::string> texts(const std::string& name) const;

 private:
  template <class Decode>
  auto read(const std::string& name, Decode decode) const;

  std::filesystem::path path_;
  std::shared_ptr<zip> archive_;
  std::vector<std::string> names_;
};

using NamedTexts = std::map<std::string, std::vector<std::string>>;

/// Each of `flags` is written as booleans.
void write_npz(const std::filesystem::path& path, const NamedArrays& arrays,
               const NamedTexts& texts = {}, const NamedArrays& flags = {});

}  // namespace kinescope
