#include "app/film/encoder.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "engine/io/text.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {

Encoder::Encoder(std::vector<std::string> arguments, const std::stop_token& stop) {
  // Writing to a pipe whose reader has gone raises a signal, and to a socket it need not.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("ffmpeg could not be started: {}", std::strerror(errno));
  input_.reset(fdopen(ends[0], "w"));

  arguments.insert(arguments.begin(), "ffmpeg");
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(complaints_.get()), output);
  const int error = posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == ENOENT)
    throw Error("video needs ffmpeg, which is not on the PATH. Install it, or export .png frames");
  if (error != 0) throw Error("ffmpeg could not be started: {}", std::strerror(error));
  on_stop_.emplace(stop, [process = process_] { kill(process, SIGKILL); });
}

Encoder::~Encoder() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait();
}

void Encoder::add(const Image& picture) {
  for (std::span<const std::uint8_t> rest = picture.rgba; !rest.empty();) {
    const ssize_t sent = send(fileno(input_.get()), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest = rest.subspan(sent);
    } else if (errno != EINTR) {
      wait();
      fail();
    }
  }
}

void Encoder::finish() {
  if (!wait()) fail();
}

bool Encoder::wait() {
  input_.reset();
  // Its number stays its own until it is reaped, so the way to kill it goes first.
  siginfo_t ending{};
  while (waitid(P_PID, process_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  on_stop_.reset();
  waitpid(std::exchange(process_, 0), nullptr, 0);
  return ending.si_code == CLD_EXITED && ending.si_status == 0;
}

void Encoder::fail() const {
  std::string said(600, '\0');
  said.resize(std::max<ssize_t>(pread(fileno(complaints_.get()), said.data(), said.size(), 0), 0));
  throw Error("ffmpeg failed{}{}", trim(said).empty() ? "" : ": ", trim(said));
}

}  // namespace kinescope
