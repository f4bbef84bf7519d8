#pragma once

#include "engine/io/image.hpp"
#include "engine/io/process.hpp"

namespace kinescope {

/// A running ffmpeg, which takes pictures on its standard input. Its failures are Errors that quote
/// what it said. It is killed unless it has finished.
class Encoder {
 public:
  /// A request to stop kills it.
  Encoder(std::vector<std::string> arguments, const std::stop_token& stop);

  void add(const Image& picture);
  void finish();

 private:
  [[noreturn]] void fail() const;

  Process ffmpeg_;
};

}  // namespace kinescope
