#include "app/workbench/reloader.hpp"

#include "engine/collision/robot_problems.hpp"
#include "engine/workspace/reloading.hpp"

namespace kinescope {

namespace fs = std::filesystem;

struct Reloader::Attempt {
  /// Gives a reason to keep the first robot rather than take the second.
  using Objection = std::function<std::optional<std::string>(const Robot&, const Robot&)>;

  Workbench& bench;
  std::shared_ptr<State> state;
  LoadOptions options;
  Objection objection{};
  bool is_for_changed_files = true;
  int request = ++state->requests;

  /// With `loaded`, only the work is carried over again.
  void start(std::shared_ptr<const Robot> loaded = {}) const {
    const auto work = [*this, loaded = std::move(loaded), before = bench.workspace,
                       config = bench.scene_config(Device::cpu)]() -> Jobs::Finish {
      try {
        const auto robot =
            loaded ? loaded : std::make_shared<Robot>(load_again(*before.robot, options));
        if (const auto why = objection ? objection(*before.robot, *robot) : std::nullopt)
          throw Error("{}", *why);
        const WorkspaceFile file = carried_over(before, *robot);
        return [=, *this, preview = std::make_shared<Preview>(file.workspace, config)] {
          if (!counts_for(before)) return;
          if (bench.workspace.robot != before.robot) return again();
          if (bench.workspace != before) return start(robot);
          note_failure("");
          bench.carry_on_with(file, preview);
        };
      } catch (const MissingArgument&) {
        throw;
      } catch (const std::exception& error) {
        return [*this, before, why = std::string(error.what())] {
          if (!counts_for(before)) return;
          if (!is_for_changed_files) return bench.messages.report(why);
          note_failure("The last good model stays until its files are mended. " + why);
        };
      }
    };
    const auto retry = [*this](const LoadOptions& fuller) {
      Attempt{bench, state, fuller, objection, is_for_changed_files}.start();
    };
    bench.jobs.start("Reloading the robot",
                     asking_for_arguments(bench, bench.robot().path, options, work, retry));
  }

  /// The user has since loaded limits, or undone something.
  void again() const { Attempt{bench, state, options_of(bench.robot()), objection}.start(); }

  bool counts_for(const Workspace& before) const {
    return request == state->requests && bench.robot().path == before.robot->path;
  }

  void note_failure(const std::string& text) const {
    std::erase_if(bench.messages.shown,
                  [&](const Message& message) { return message.text == state->failure; });
    state->failure = text;
    if (!text.empty()) bench.messages.report(text);
  }
};

void Reloader::follow() {
  if (const std::shared_ptr<const Robot>& robot = bench_.workspace.robot; robot != watched_) {
    // Otherwise a file that has gone missing is still watched, for its return.
    if (watched_ && watched_->path != robot->path) {
      watch_.clear();
      state_->failure.clear();
    }
    watched_ = robot;
    watch_.add(robot->files);
    watches_further_files_ = false;
  }
  further_files_.ask(bench_.jobs, "Finding files", watched_,
                     [&] { return [robot = watched_] { return further_files_of(*robot); }; });
  if (further_files_.answers(watched_) && !std::exchange(watches_further_files_, true))
    watch_.add(*further_files_.answer());
  if (watch_.take_change()) Attempt{bench_, state_, options_of(*watched_), spoilt_file}.start();
}

void Reloader::reload() { Attempt{bench_, state_, options_of(bench_.robot())}.start(); }

void Reloader::look_in(const fs::path& folder) {
  LoadOptions options = options_of(bench_.robot());
  options.package_paths.push_back(folder);
  const auto objection = [folder](const Robot& before,
                                  const Robot& after) -> std::optional<std::string> {
    const auto missing = [](const Robot& robot) {
      return std::ranges::count(problems_of(robot), ModelProblem::Kind::missing_file,
                                &ModelProblem::kind);
    };
    if (missing(after) < missing(before)) return std::nullopt;
    return formatted("None of the missing files is in {}.", folder.string());
  };
  Attempt{bench_, state_, options, objection, false}.start();
}

std::function<Jobs::Finish()> asking_for_arguments(Workbench& bench, fs::path file,
                                                   LoadOptions options,
                                                   std::function<Jobs::Finish()> work,
                                                   std::function<void(const LoadOptions&)> retry) {
  return [&bench, file = std::move(file), options = std::move(options), work = std::move(work),
          retry = std::move(retry)]() -> Jobs::Finish {
    try {
      return work();
    } catch (const MissingArgument& missing) {
      const auto answer = [options, retry, name = missing.name](const std::string& value) {
        LoadOptions fuller = options;
        fuller.arguments[name] = value;
        retry(fuller);
      };
      return [&bench, request = ArgumentRequest{file, missing.name, answer}] {
        bench.argument_request = request;
      };
    }
  };
}

}  // namespace kinescope
