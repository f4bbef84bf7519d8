#include "engine/workspace/autosave_slot.hpp"

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "kernels/runtime/error.hpp"

namespace kinescope {

namespace fs = std::filesystem;

constexpr size_t longest_name = 200;

// Opened with "e", so that a child such as ffmpeg does not keep the lock.
AutosaveSlot::AutosaveSlot(fs::path path)
    : path_(std::move(path)), lock_(std::fopen((path_ / "lock").c_str(), "ae"), fclose) {
  if (lock_ && flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0) lock_.reset();
}

AutosaveSlot AutosaveSlot::create(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  if (std::string path = folder / (name.substr(0, longest_name) + ".XXXXXX");
      mkdtemp(path.data()) != nullptr) {
    AutosaveSlot slot(path);
    if (slot.lock_) return slot;
    fs::remove_all(path, ignored);
  }
  throw Error("{}: cannot write in it: {}.", folder.string(), std::strerror(errno));
}

std::vector<AutosaveSlot> AutosaveSlot::claim_abandoned(const fs::path& folder) {
  std::vector<AutosaveSlot> slots;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    // One with no work in it yet may be about to be locked by the window that made it.
    const auto has_work = [&] {
      std::error_code ignored;
      return fs::exists(entry->path() / file_name, ignored);
    };
    if (!has_work()) continue;
    if (AutosaveSlot slot(entry->path()); slot.lock_ && has_work())
      slots.push_back(std::move(slot));
  }
  std::ranges::sort(slots, std::greater{}, &AutosaveSlot::written);
  return slots;
}

std::string AutosaveSlot::name() const { return path_.stem(); }

bool AutosaveSlot::is_named(const std::string& name) const {
  return this->name() == name.substr(0, longest_name);
}

fs::file_time_type AutosaveSlot::written() const {
  std::error_code ignored;
  return fs::last_write_time(file(), ignored);
}

void AutosaveSlot::remove() const {
  // The work goes before the lock's file, which another window could otherwise make anew.
  std::error_code ignored;
  fs::remove(file(), ignored);
  fs::remove_all(path_, ignored);
}

}  // namespace kinescope
