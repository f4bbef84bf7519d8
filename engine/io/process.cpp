#include "engine/io/process.hpp"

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

namespace kinescope {

void Process::Kill::operator()() const { kill(process, SIGKILL); }

Process::Process(std::vector<std::string> words, Output output, const std::stop_token& stop) {
  const auto failure = [&](int code) {
    return formatted("{} could not be started: {}", words[0], std::strerror(code));
  };
  // Writing to a pipe whose reader has gone raises a signal, and to a socket it need not.
  std::array<int, 2> ends{};
  if (!complaints_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("{}", failure(errno));
  socket_.reset(fdopen(ends[0], "r"));

  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const int errors = fileno(complaints_.get());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output == Output::received ? ends[1] : errors,
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  const int error =
      posix_spawnp(&process_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == ENOENT) throw MissingProgram("{}", failure(error));
  if (error != 0) throw Error("{}", failure(error));
  on_stop_.emplace(stop, Kill{process_});
}

Process::~Process() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  wait();
}

bool Process::send(std::string_view bytes) {
  while (socket_ && !bytes.empty()) {
    const ssize_t sent = ::send(fileno(socket_.get()), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) break;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return bytes.empty();
}

std::optional<std::string> Process::receive(char end) {
  std::string text;
  for (int byte = 0; (byte = std::getc(socket_.get())) != EOF; text += static_cast<char>(byte)) {
    if (byte == end) return text;
  }
  return std::nullopt;
}

bool Process::wait() {
  if (process_ == 0) return false;
  socket_.reset();
  // Its number stays its own until it is reaped, so the way to kill it goes first.
  siginfo_t ending{};
  while (waitid(P_PID, process_, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  on_stop_.reset();
  waitpid(std::exchange(process_, 0), nullptr, 0);
  return ending.si_code == CLD_EXITED && ending.si_status == 0;
}

std::string Process::complaints() const {
  std::string said(600, '\0');
  said.resize(std::max<ssize_t>(pread(fileno(complaints_.get()), said.data(), said.size(), 0), 0));
  return std::string(trim(said));
}

}  // namespace kinescope
