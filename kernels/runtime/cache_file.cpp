#include "kernels/runtime/cache_file.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope {

namespace fs = std::filesystem;

// A cache file is the digest of its bytes, then the bytes.

std::optional<std::string> read_cached(const fs::path& path) {
  std::ostringstream stream;
  stream << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string_view file = stream.view();
  if (file.size() <= digest_length) return std::nullopt;
  const std::string_view bytes = file.substr(digest_length);
  return file.starts_with(digest(bytes)) ? std::optional(std::string(bytes)) : std::nullopt;
}

void write_cached(const fs::path& path, const std::string& bytes) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const fs::path temporary = formatted("{}.{}", path.string(), gettid());
  if (std::ofstream(temporary, std::ios::binary) << digest(bytes) << bytes << std::flush)
    fs::rename(temporary, path, ignored);
  fs::remove(temporary, ignored);
}

}  // namespace kinescope
