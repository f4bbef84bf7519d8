#pragma once

#include <sys/types.h>

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "engine/io/image.hpp"

namespace kinescope {

/// A running ffmpeg, which takes pictures on its standard input. Its failures are Errors that quote
/// what it said.
class Encoder {
 public:
  /// A request to stop kills it.
  Encoder(std::vector<std::string> arguments, const std::stop_token& stop);
  /// Kills it, unless it has finished.
  ~Encoder();
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;

  void add(const Image& picture);
  void finish();

 private:
  using File = std::unique_ptr<FILE, int (*)(FILE*)>;

  /// Ends its input, and returns whether it then succeeded.
  bool wait();
  [[noreturn]] void fail() const;

  File input_{nullptr, fclose};
  File complaints_{std::tmpfile(), fclose};
  pid_t process_ = 0;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

}  // namespace kinescope
