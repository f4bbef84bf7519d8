#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace kinescope {

/// A whole file's bytes. Throws Error with the system's reason.
std::string read_file(const std::filesystem::path& path);

/// Has `write` make a temporary file, then moves that to `path`. A failure leaves `path` as it was.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path& temporary)>& write);

/// replace_file, for writers that take a stream.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Throws Error unless the folder that the file would go in exists. It is for before long work.
void check_folder_of(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace kinescope
