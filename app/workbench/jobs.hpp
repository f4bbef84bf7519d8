#pragma once

#include <functional>
#include <future>
#include <list>
#include <string>

#include "app/workbench/messages.hpp"

namespace kinescope {

/// Slow work, each piece on a thread of its own, so that the window never waits.
class Jobs {
 public:
  /// What is left to do on the interface's thread.
  using Finish = std::function<void()>;

  /// A quiet job is one of a steady flow, whose label would only flash.
  enum class Manner { announced, quiet };

  /// `work` must own, or share, all that it uses.
  void start(std::string label, std::function<Finish()> work, Manner manner = Manner::announced);
  /// Finishes the jobs that are done. What one throws becomes a message.
  void poll(Messages& messages);
  /// Finishes them all, and those that they start.
  void wait(Messages& messages);

  bool busy() const { return !running_.empty(); }
  /// The newest announced job's, or empty.
  std::string label() const;

 private:
  struct Job {
    std::string label;
    Manner manner;
    std::future<Finish> result;
  };
  std::list<Job> running_;
};

}  // namespace kinescope
