#include "engine/io/recent_files.hpp"

#include <fstream>

#include "engine/io/files.hpp"
#include "engine/io/text.hpp"

namespace kinescope {

constexpr size_t most_entries = 10;

RecentFiles::RecentFiles(std::filesystem::path store) : store_(std::move(store)) { reload(); }

void RecentFiles::reload() {
  std::ifstream stream(store_);
  if (stream) entries_.clear();
  for (std::string line; entries_.size() < most_entries && std::getline(stream, line);) {
    if (!line.empty()) entries_.push_back(line);
  }
}

void RecentFiles::add(const std::string& entry) {
  reload();  // Another window may have added to it.
  std::erase(entries_, entry);
  entries_.insert(entries_.begin(), entry);
  if (entries_.size() > most_entries) entries_.pop_back();
  if (store_.empty()) return;
  try {
    std::filesystem::create_directories(store_.parent_path());
    write_file(store_, [&](std::ostream& stream) { stream << join(entries_, {}, "\n") << '\n'; });
  } catch (const std::runtime_error&) {
    store_.clear();
  }
}

}  // namespace kinescope
