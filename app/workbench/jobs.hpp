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

  /// `work` must own, or share, all that it uses.
  void start(std::string label, std::function<Finish()> work);
  /// Finishes the jobs that are done. What one throws becomes a message.
  void poll(Messages& messages);
  /// Finishes them all, and those that they start.
  void wait(Messages& messages);

  bool busy() const { return !running_.empty(); }
  /// The newest job's.
  const std::string& label() const { return running_.back().label; }

 private:
  struct Job {
    std::string label;
    std::future<Finish> result;
  };
  std::list<Job> running_;
};

}  // namespace kinescope
