#pragma once

#include <string>

namespace kinescope::linalg {

/// A library that is loaded on first use and then kept, so that all else runs without it.
class NvidiaLibrary {
 public:
  /// Throws Error, with the cure, if the file cannot be loaded.
  NvidiaLibrary(std::string name, const std::string& file);

  /// Throws Error if it has none of that name.
  void* find(const char* function) const;
  /// Throws Error, naming the function, unless the status is zero.
  void check(int status, const char* function) const;

 private:
  std::string name_;
  void* handle_;
};

}  // namespace kinescope::linalg

// Name the function as the library exports it, as in cublasDdot_v2.
#define LIBRARY_FUNCTION(library, function) \
  reinterpret_cast<decltype(&(function))>((library).find(#function))
#define LIBRARY_CALL(library, function, ...) \
  (library).check(LIBRARY_FUNCTION(library, function)(__VA_ARGS__), #function)
