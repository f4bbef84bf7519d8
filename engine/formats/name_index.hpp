#pragma once

#include <map>
#include <optional>
#include <string>

namespace kinescope::formats {

/// Finds names as people type them: exactly, or else in another letter case, if only one fits.
class NameIndex {
 public:
  void add(std::string_view name, int value);
  std::optional<int> find(std::string_view name) const;

 private:
  std::map<std::string, int, std::less<>> exact_;
  std::multimap<std::string, int> lowered_;
};

}  // namespace kinescope::formats
