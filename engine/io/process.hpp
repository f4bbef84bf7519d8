#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "kernels/runtime/error.hpp"

namespace kinescope {

class MissingProgram : public Error {
  using Error::Error;
};

/// Another program, started with no shell. It is killed if it outlives this.
class Process {
 public:
  enum class Output { with_complaints, received };

  /// The first word is a path, or a name on the PATH. A stop kills it. Throws Error.
  Process(std::vector<std::string> words, Output output, const std::stop_token& stop = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// To its input. False if it no longer reads.
  bool send(std::string_view bytes);
  /// Its output up to the next `end`. None if there is no more.
  std::optional<std::string> receive(char end);
  /// Ends its input, waits, and tells whether it succeeded.
  bool wait();
  /// The start of its error output.
  std::string complaints() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  struct Kill {
    pid_t process;
    void operator()() const;
  };

  std::unique_ptr<std::FILE, Close> complaints_{std::tmpfile()};
  std::unique_ptr<std::FILE, Close> socket_;
  pid_t process_ = 0;
  std::optional<std::stop_callback<Kill>> on_stop_;
};

}  // namespace kinescope
