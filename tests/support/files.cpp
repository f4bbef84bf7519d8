#include "tests/support/files.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>
#include <fstream>

#include "engine/io/files.hpp"
#include "engine/io/folders.hpp"

namespace kinescope::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "kinescope-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

void ScratchFolder::edit(std::string_view name, std::string_view from, std::string_view to) const {
  std::string text = read_file(path_ / name);
  REQUIRE(text.find(from) < text.size());
  write(name, text.replace(text.find(from), from.size(), to));
}

std::string fixture(std::string_view name) { return share_folder() / "test-fixtures" / name; }

std::string optional_data(std::string_view name) {
  const char* folder = std::getenv("KINESCOPE_TEST_DATA");
  if (folder == nullptr) SKIP("Set KINESCOPE_TEST_DATA to a folder that holds " << name);
  return fs::path(folder) / name;
}

}  // namespace kinescope::test
