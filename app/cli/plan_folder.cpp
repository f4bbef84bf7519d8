#include <nlohmann/json.hpp>
#include <tbb/enumerable_thread_specific.h>

#include <ostream>

#include "app/cli/plan_report.hpp"
#include "app/ui/formats.hpp"
#include "engine/io/files.hpp"
#include "engine/io/text.hpp"
#include "engine/motion/export.hpp"
#include "engine/motion/motion_kernels.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/planning/problem_folder.hpp"
#include "engine/planning/query.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::cli {
namespace {

namespace fs = std::filesystem;
using namespace planning;

constexpr size_t most_listed = 10;
constexpr ComputeOptions one_core{.device = Device::cpu, .threads = 1};

template <class Value>
using EachThread = tbb::enumerable_thread_specific<Value>;

/// On every core. If some fail, the first one's error is thrown.
void for_each_problem(const Options& options, size_t count,
                      const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  CpuWorkers(options.compute.threads).split(count, 4, [&](size_t first, size_t end) {
    try {
      for (; first < end; ++first) work(first);
    } catch (const Error&) {
      failures[first] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

class FolderRun {
 public:
  FolderRun(const Options& options, const Console& console)
      : options_(options),
        console_(console),
        problems_(find_problems(options.planning.problems)),
        notes_(problems_.size()),
        bests_(problems_.size()),
        outputs_(problems_.size()) {}

  void run() {
    const bool writes = !options_.output.empty();
    if (writes) check_output();
    timed("reading", [&] { read(); });
    std::optional<Planning> planning;
    timed("planning", [&] { planning.emplace(workspaces_[0], options_.compute); });
    EachThread<Planning> judges(workspaces_[0], one_core);
    setup_ = race_setup(options_, workspaces_[0]);
    for (size_t round = 0; round < setup_.seeds; ++round) {
      for (const PlannerKind planner : setup_.planners) plan_with(planner, *planning, judges);
      for (Workspace& workspace : workspaces_) ++workspace.planning.seed;
    }
    if (writes) timed("writing", [&] { write_all(); });
    print_notes();
    report();
    refuse_unsolved();
  }

 private:
  void timed(const char* stage, const std::function<void()>& work) {
    const Watch watch(unlimited);
    work();
    seconds_[stage] += watch.seconds();
  }

  std::string extension() const {
    const std::string& format = options_.planning.format;
    return format.starts_with('.') ? format : '.' + format;
  }

  void check_output() const {
    const fs::path& folder = options_.output;
    if (std::ranges::count(trajectory_extensions(), extension()) == 0)
      throw Error("--format: '{}' is not one of: {}.", extension(), join(trajectory_extensions()));
    if (exists(folder) ? !is_directory(folder)
                       : std::ranges::count(trajectory_extensions(), extension_of(folder)) > 0)
      throw Error("{}: with --problems, the output is a folder. Name one, and give --format.",
                  folder.string());
    check_folder_of(folder.has_filename() ? folder : folder.parent_path());
  }

  void read() {
    const Workspace common = workspace_from(options_, needs_visuals("plan" + extension()));
    print_remarks(console_, "warning", common.robot->warnings());
    const Placement mounting = common.tree().links[0].origin;
    workspaces_.assign(problems_.size(), common);
    for_each_problem(options_, problems_.size(), [&](size_t i) {
      const ProblemFiles& files = problems_[i];
      if (!files.scene.empty()) {
        workspaces_[i].scene = read_scene(files.scene, *common.robot, mounting);
      } else if (!options_.scene && common.scene.objects.empty()) {
        throw Error("{}: it has no scene{}.yaml beside it. Add that, or give --scene.",
                    files.request.string(), files.number);
      }
      notes_[i] = apply_planning(options_, files.request, workspaces_[i]);
    });
  }

  void plan_with(PlannerKind planner, Planning& planning, EachThread<Planning>& judges) {
    for (Workspace& workspace : workspaces_) workspace.planning.planner = planner;
    std::vector<Plan> plans;
    timed("planning", [&] {
      plans = planning.plan_all(workspaces_, {.ignores_limits = options_.exporting.ignore_limits});
    });
    const size_t first = attempts_.size();
    attempts_.resize(first + plans.size());
    timed("measuring", [&] {
      for_each_problem(options_, plans.size(), [&](size_t i) {
        attempts_[first + i] = attempt_of(judges.local(), workspaces_[i], plans[i]);
      });
    });
    for (size_t i = 0; i < plans.size(); ++i) {
      if (options_.json) add_row(problems_[i], attempt_json(attempts_[first + i], plans[i]));
      if (!plans[i].is_solved()) continue;
      if (!bests_[i].is_solved() || plans[i].timed->duration() < bests_[i].timed->duration())
        bests_[i] = std::move(plans[i]);
    }
  }

  void add_row(const ProblemFiles& files, const Json& attempt) {
    Json row{{"problem", files.name()},
             {"folder", files.folder},
             {"scene", files.scene.empty() ? Json() : Json(files.scene.string())},
             {"request", files.request.string()}};
    row.update(attempt);
    rows_.push_back(std::move(row));
  }

  void write_all() {
    EachThread<MotionKernels> kernels(workspaces_[0], one_core.config(Device::cpu));
    for_each_problem(options_, problems_.size(), [&](size_t i) { write(i, kernels.local()); });
  }

  void write(size_t i, MotionKernels& kernels) {
    const fs::path folder = options_.output / problems_[i].folder;
    const fs::path path = folder / ("plan" + problems_[i].number + extension());
    std::error_code error;
    if (!bests_[i].is_solved()) {
      if (exists(path, error))
        notes_[i].emplace_back("It has no plan, so its file is an earlier one.");
      return;
    }
    if (equivalent(path, options_.scene.value_or(""), error))
      throw Error("{}: the output would replace the scene. Give another folder.", path.string());
    create_directories(folder, error);
    const ExportReport report =
        export_timed(path, with_plan(workspaces_[i], bests_[i]), *bests_[i].timed, kernels,
                     options_.exporting, options_.compute);
    std::ranges::copy(report.warnings, std::back_inserter(notes_[i]));
    outputs_[i] = path;
  }

  /// Each is said once, as a set's problems are much alike.
  void print_notes() const {
    std::map<std::string, std::vector<size_t>> owners;
    for (size_t i = 0; i < problems_.size(); ++i) {
      for (const auto* notes : {&notes_[i], &bests_[i].notes}) {
        for (const std::string& note : *notes) owners[note].push_back(i);
      }
    }
    std::vector<std::string> lines;
    lines.reserve(owners.size());
    for (const auto& [note, own] : owners) {
      lines.push_back(formatted("{}{}: {}", problems_[own[0]].name(),
                                own.size() > 1 ? formatted(" and {} more", own.size() - 1) : "",
                                note));
    }
    print_remarks(console_, "note", lines);
  }

  std::vector<StandingRow> standings() const {
    std::map<std::string, std::vector<Attempt>> by_folder;
    for (size_t k = 0; k < attempts_.size(); ++k)
      by_folder[problems_[k % problems_.size()].folder].push_back(attempts_[k]);
    std::vector<StandingRow> rows;
    for (const PlannerKind planner : setup_.planners) {
      for (const auto& [folder, own] : by_folder) {
        if (by_folder.size() > 1)
          rows.push_back({folder.empty() ? "." : folder, planner, standing_of(own, planner)});
      }
      rows.push_back({std::nullopt, planner, standing_of(attempts_, planner)});
    }
    return rows;
  }

  void report() {
    if (options_.json) {
      for (size_t k = 0; k < rows_.size(); ++k) {
        const fs::path& output = outputs_[k % problems_.size()];
        rows_[k]["output"] = output.empty() ? Json() : Json(output.string());
      }
      const Tree& tree = workspaces_[0].robot->tree;
      Json all{{"joints", joint_names(tree, tree.independent_joints())},
               {"seconds", seconds_},
               {"standings", standings_json(standings())}};
      all["problems"] = std::move(rows_);
      return print_json(console_, all);
    }
    print_standings(console_, standings());
    for (size_t i = 0, listed = 0; i < problems_.size() && listed < most_listed; ++i) {
      if (bests_[i].is_solved()) continue;
      console_.out << formatted("{}{}: {}\n", listed++ == 0 ? "\n" : "", problems_[i].name(),
                                attempts_[i].why);
    }
    console_.out << formatted("\nRead {} problem{} in {}, and planned in {}.\n",
                              ui::count_text(problems_.size()), problems_.size() == 1 ? "" : "s",
                              ui::time_text(seconds_["reading"]),
                              ui::time_text(seconds_["planning"]));
    const size_t solved = std::ranges::count_if(bests_, &Plan::is_solved);
    if (!options_.output.empty() && solved > 0)
      console_.out << formatted("Wrote {} of them to {}.\n", ui::count_text(solved),
                                options_.output.string());
  }

  void refuse_unsolved() const {
    size_t valid = 0, unsolved = 0;
    for (size_t i = 0; i < problems_.size(); ++i) {
      if (!bests_[i].is_solved() && attempts_[i].is_invalid()) continue;
      ++valid;
      if (!bests_[i].is_solved()) ++unsolved;
    }
    if (valid == 0) throw Error("No problem has a start and a goal that are free and in reach.");
    if (unsolved > 0)
      throw Error("There is no plan for {} of the {} valid problems.", unsolved, valid);
  }

  const Options& options_;
  const Console& console_;
  RaceSetup setup_;
  std::map<std::string, double> seconds_;

  // For each problem
  std::vector<ProblemFiles> problems_;
  std::vector<Workspace> workspaces_;
  std::vector<std::vector<std::string>> notes_;
  std::vector<Plan> bests_;  ///< The quickest motion, if there is one.
  std::vector<fs::path> outputs_;

  // For each problem in turn, for each planner and seed
  std::vector<Attempt> attempts_;
  Json rows_ = Json::array();
};

}  // namespace

void plan_folder(const Options& options, const Console& console) {
  FolderRun(options, console).run();
}

}  // namespace kinescope::cli
