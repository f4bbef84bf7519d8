#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace kinescope {

/// A folder for one window's unsaved work. It is locked while this lives, and the system lets the
/// lock go however the program ends, so a slot that can be locked has no window.
class AutosaveSlot {
 public:
  /// Makes a new one in `folder`. Throws Error.
  static AutosaveSlot create(const std::filesystem::path& folder, const std::string& name);
  /// Locks those that hold work and have no window. The newest comes first.
  static std::vector<AutosaveSlot> claim_abandoned(const std::filesystem::path& folder);

  /// As it was given to `create`, cut short if it was long.
  std::string name() const;
  bool is_named(const std::string& name) const;
  std::filesystem::path file() const { return path_ / file_name; }
  std::filesystem::file_time_type written() const;
  /// Deletes it, with the work in it.
  void remove() const;

 private:
  static constexpr const char* file_name = "autosave.kinescope";

  explicit AutosaveSlot(std::filesystem::path path);

  std::filesystem::path path_;
  std::unique_ptr<FILE, int (*)(FILE*)> lock_;  ///< Null if it could not be had.
};

}  // namespace kinescope
