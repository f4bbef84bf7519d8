#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kinescope::test {

/// A fresh folder that is removed with its contents at the end of the test.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Writes a file, making its folders, and returns its path.
  std::string write(std::string_view name, std::string_view bytes) const;
  /// Replaces the first `from` in a file, which must have one.
  void edit(std::string_view name, std::string_view from, std::string_view to) const;

 private:
  std::filesystem::path path_;
};

/// A file under tests/data.
std::string fixture(std::string_view name);

/// A file in the KINESCOPE_TEST_DATA folder. Skips the test if that is not set.
std::string optional_data(std::string_view name);

}  // namespace kinescope::test
