#pragma once

#include "app/workbench/errand.hpp"
#include "app/workbench/workbench.hpp"
#include "engine/io/file_watch.hpp"

namespace kinescope {

/// Reads the robot again when its files change, and keeps the work that was done on it.
class Reloader {
 public:
  /// `wake` is called on another thread when a frame is needed.
  Reloader(Workbench& bench, std::function<void()> wake) : bench_(bench), watch_(std::move(wake)) {}

  /// Call it every frame.
  void follow();
  /// Takes the files as they are now, with any problems that they have.
  void reload();
  /// Looks there for files that are missing.
  void look_in(const std::filesystem::path& folder);

  /// Why the model is older than its files. Empty if it is not.
  const std::string& failure() const { return state_->failure; }

 private:
  /// A job shares it, as that may end after the reloader does.
  struct State {
    int requests = 0;  ///< Only the last counts.
    std::string failure;
  };
  struct Attempt;

  Workbench& bench_;
  std::shared_ptr<const Robot> watched_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
  Errand<std::shared_ptr<const Robot>, std::set<std::filesystem::path>> further_files_{
      Jobs::Manner::quiet};
  bool watches_further_files_ = false;
  FileWatch watch_;
};

/// Work for a job that loads `file`. If that lacks a xacro argument, the user is asked, and `retry`
/// gets the options with it.
std::function<Jobs::Finish()> asking_for_arguments(Workbench& bench, std::filesystem::path file,
                                                   LoadOptions options,
                                                   std::function<Jobs::Finish()> work,
                                                   std::function<void(const LoadOptions&)> retry);

}  // namespace kinescope
