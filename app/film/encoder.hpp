#pragma once

#include <filesystem>

#include "engine/io/process.hpp"

namespace kinescope {

/// A running ffmpeg, which takes pictures on its standard input. Its failures are Errors that quote
/// what it said. It is killed unless it has finished.
class Encoder {
 public:
  /// `settings` are its arguments, with spaces between. A request to stop kills it.
  Encoder(std::string_view settings, const std::filesystem::path& output,
          const std::stop_token& stop);

  void send(std::string_view bytes);
  void finish();

 private:
  [[noreturn]] void fail() const;

  Process ffmpeg_;
};

}  // namespace kinescope
