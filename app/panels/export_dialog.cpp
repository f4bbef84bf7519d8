#include "app/panels/export_dialog.hpp"

#include "app/panels/notices.hpp"
#include "app/ui/formats.hpp"
#include "app/ui/widgets.hpp"
#include "app/view/palette.hpp"
#include "engine/motion/export.hpp"
#include "engine/motion/gripper.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

constexpr ui::Range export_rates{1e-3, 1e6};

const std::map<std::string, std::string> format_names{{".csv", "CSV"},
                                                      {".npz", "NumPy arrays"},
                                                      {".json", "JSON"},
                                                      {".yaml", "ROS 2 JointTrajectory"},
                                                      {".yml", "ROS 2 JointTrajectory"},
                                                      {".mcap", "ROS 2 bag"},
                                                      {".glb", "Animated glTF"},
                                                      {".png", "Frames in a folder"},
                                                      {".mkv", "Motion JPEG video"},
                                                      {".mp4", "MP4 video"},
                                                      {".webm", "WebM video"},
                                                      {".gif", "Animated GIF"}};

std::vector<std::string> all_extensions() {
  std::vector<std::string> all = trajectory_extensions();
  std::ranges::copy(film_extensions(), std::back_inserter(all));
  return all;
}

void label(const char* words) { ui::label(words, ui::em(3.5F)); }

/// The next control's.
void narrow() { ImGui::SetNextItemWidth(ui::em(9)); }

bool refuse(std::string_view reason) {
  ui::coloured_text(ui::colour(palette::alarm), reason);
  return false;
}

void draw_joints(const Workspace& workspace, bool is_for_controller, ExportedJoints& joints) {
  if (gripper_joints(workspace).empty()) {
    joints = ExportedJoints::all;
    return;
  }
  static const std::array<std::string, 3> names{"All that move", "The arm's", "The gripper's"};
  label("Joints");
  if (int index = static_cast<int>(joints); ui::choice("Exported joints", index, names))
    joints = static_cast<ExportedJoints>(index);
  ui::tooltip("The arm's and the gripper's files have the same times.");
  if (is_for_controller && joints == ExportedJoints::all)
    ui::dim_text("If the gripper has its own controller, export the arm and the gripper in turn.");
}

/// In the corner, above `place` others. Returns whether its button is pressed.
bool draw_progress(const std::string& title, float share, const char* stop, float place) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x - ui::em(1), screen.y - ui::em(3 + 5 * place)},
                          ImGuiCond_Always, {1, 1});
  ImGui::SetNextWindowSize({ui::em(22), 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::Begin(stop, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ui::fitted_text(title);
  ImGui::ProgressBar(share, {-ui::em(7), 0});
  ImGui::SameLine();
  const bool is_stopped = ui::button(stop, true, -FLT_MIN);
  ImGui::End();
  return is_stopped;
}

}  // namespace

ExportDialog::ExportDialog()
    : dialog_("Export the trajectory", ui::FileDialog::Purpose::save, all_extensions()) {
  dialog_.output_of = output_of;
}

void ExportDialog::show(const Workbench& bench) {
  if (bench.simulator.is_shown) {
    if (bench.simulator.now() == nullptr || bench.rollouts_progress()) return;
    rollout_duration_ = std::max(std::ceil(bench.simulator.now()->moment->time), 1.0);
    return rollouts_dialog_.show(bench.robot().path.stem().string() + "_rollout.npz");
  }
  // A range, joints, efforts and an override are each for one export.
  options_ = {.rate = options_.rate};
  dialog_.show(bench.robot().path.stem().string() + "_trajectory" + dialog_.known_extension());
}

bool ExportDialog::is_for_film() const { return is_film("name" + dialog_.known_extension()); }

bool ExportDialog::is_for_controller() const {
  return holds_joint_trajectory("name" + dialog_.known_extension());
}

Film ExportDialog::film() const {
  return {.options = {.rate = film_rate_, .begin = options_.begin, .end = options_.end},
          .size = film_size_};
}

void ExportDialog::draw_format() {
  const std::vector<std::string> extensions = all_extensions();
  std::vector<std::string> names;
  for (const std::string& extension : extensions) {
    const auto name = format_names.find(extension);
    names.push_back(name != format_names.end() ? formatted("{} ({})", name->second, extension)
                                               : extension);
  }
  int index = std::ranges::find(extensions, dialog_.known_extension()) - extensions.begin();
  label("Format");
  if (ui::choice("Format", index, names)) dialog_.set_extension(extensions[index]);
  ui::tooltip("Typing a name with another extension also chooses it.");
}

void ExportDialog::draw_rate(const TimedMove& timed) {
  label("Rate");
  narrow();
  if (is_for_film()) {
    ui::number("Export rate", film_rate_, export_rates, 0.1F, "%.6g Hz");
    ui::tooltip("Pictures a second.");
    return;
  }
  double rate = options_.rate.value_or((timed.samples - 1) / timed.duration());
  if (ui::number("Export rate", rate, export_rates, 1, "%.6g Hz")) options_.rate = rate;
  ui::tooltip("Rows a second.");
  ImGui::SameLine();
  if (bool is_own = !options_.rate; ui::checkbox("Its own samples", is_own))
    options_.rate = is_own ? std::nullopt : std::optional(std::max(std::round(rate), 1.0));
  ui::tooltip("Write the move's samples, or the log's rows, with no resampling.");
}

void ExportDialog::draw_range(double duration) {
  const auto draw_end = [&](const char* name, std::optional<double>& end, double whole,
                            const char* format) {
    narrow();
    if (double time = end.value_or(whole);
        ui::number(name, time, {0, duration}, duration / 500, format))
      end = time == whole ? std::nullopt : std::optional(time);
    ui::tooltip("The part of the motion to export.");
  };
  label("Time");
  draw_end("Export from", options_.begin, 0, "from %.3f s");
  ImGui::SameLine();
  draw_end("Export to", options_.end, duration, "to %.3f s");
}

void ExportDialog::draw_size() {
  label("Size");
  for (int k = 0; k < 2; ++k) {
    if (k > 0) ImGui::SameLine();
    narrow();
    if (double side = film_size_[k];
        ui::number(k == 0 ? "Film width" : "Film height", side, {16, 8192}, 2,
                   k == 0 ? "%.0f wide" : "%.0f high")) {
      film_size_[k] = std::lround(side);
    }
    ui::tooltip("In pixels.");
  }
}

bool ExportDialog::draw_count(const TimedMove& timed) {
  const ExportOptions asked = is_for_film() ? film().options : options_;
  const Sampling sampling{asked.rate,       asked.begin,   asked.end,
                          timed.duration(), timed.samples, is_for_film()};
  if (std::exchange(counted_, sampling) != sampling) {
    try {
      const std::vector<double> times = is_for_film()
                                            ? film().times(timed.duration())
                                            : export_times(timed.duration(), timed.samples, asked);
      const bool is_estimate = timed.log && !asked.rate && (asked.begin || asked.end);
      count_text_ = formatted("{}{} {} over {:.4g} s, {}.", is_estimate ? "About " : "",
                              ui::count_text(times.size()), is_for_film() ? "pictures" : "samples",
                              times.back() - times.front(),
                              is_for_film() ? "from the view's camera" : "in SI units");
      can_sample_ = true;
    } catch (const Error& error) {
      count_text_ = error.what();
      can_sample_ = false;
    }
  }
  if (!can_sample_) return refuse(count_text_);
  ui::dim_text(count_text_);
  return true;
}

bool ExportDialog::draw_verdict(const TimedMove& timed) {
  draw_remarks(timed);
  if (timed.log) return true;
  if (timed.dead_end) return refuse("A move that does not reach its goal cannot be exported.");
  if (!timed.violations.empty()) {
    ui::checkbox(
        timed.impact ? "Export it although it collides" : "Export it although it breaks limits",
        options_.ignore_limits);
    return options_.ignore_limits;
  }
  if (is_for_controller() && (options_.begin || options_.end))
    ui::checkbox("Export it even if the range begins or ends in motion", options_.ignore_limits);
  return true;
}

bool ExportDialog::draw_settings(const Workbench& bench) {
  const TimedMove& timed = bench.timed();
  draw_format();
  draw_rate(timed);
  draw_range(timed.duration());
  is_for_film() ? draw_size() : draw_joints(bench.workspace, is_for_controller(), options_.joints);
  if (is_for_controller())
    ui::checkbox("With efforts, which a controller would apply", options_.with_efforts);
  if (!is_for_film() && timed.log && !timed.log->effort.empty())
    ui::checkbox("The model's torques, in place of the log's", options_.model_torques);
  if (dialog_.known_extension() == ".mcap" && !bench.workspace.sensors.empty())
    ui::checkbox("With each sensor's images or clouds", options_.with_sensors);

  if (dialog_.extension() != dialog_.known_extension())
    return refuse(formatted("There is no format {}. Choose one.", dialog_.extension()));
  if (!draw_count(timed)) return false;
  if (dialog_.known_extension() == ".mcap" && bench.recording_progress())
    return refuse("Another bag is still being written.");
  if (!is_for_film()) return draw_verdict(timed);
  return !filming_ || refuse("Another film is still being made.");
}

void ExportDialog::follow_filming(Workbench& bench) {
  bench.wants_frames = true;
  try {
    if (const std::optional<std::string> news = filming_->advance()) {
      bench.messages.tell(*news);
      return filming_.reset();
    }
  } catch (const std::exception& error) {
    bench.messages.report(error.what());
    return filming_.reset();
  }
  const std::string name = output_of(filming_->film().path).filename();
  if (draw_progress("Filming " + name, filming_->share_done(), "Stop filming", 0))
    filming_->cancel();
}

void ExportDialog::draw(Workbench& bench, const Layers& layers, std::string_view objection) {
  const auto draw_choices = [&] {
    return objection.empty() ? draw_settings(bench)
                             : refuse(formatted("{}, so there is nothing to export.", objection));
  };
  if (const auto path = dialog_.draw(draw_choices)) {
    if (is_for_film()) {
      filming_.emplace(Film{*path, film().options, film_size_, bench.camera, layers},
                       bench.preview().workspace(), bench.options().compute.config(Device::cpu));
    } else {
      bench.export_to(*path, options_);
    }
  }
  if (filming_) follow_filming(bench);
  const std::optional<double> share = bench.recording_progress();
  if (share && draw_progress("Recording the sensors", *share, "Stop export", filming_ ? 1 : 0))
    bench.cancel_recording();

  const auto draw_duration = [&] {
    ui::dim_text("Simulated afresh from the start, with the present settings and no pull.");
    ui::dim_text("A large ensemble gets fewer samples, to keep the file small.");
    ui::label("Duration");
    ui::number("Rollout duration", rollout_duration_, {1e-3, 1e4}, 0.05F, "%.3f s");
    ui::tooltip("Of simulated time.");
    return true;
  };
  if (const auto path = rollouts_dialog_.draw(draw_duration))
    bench.export_rollouts_to(*path, rollout_duration_);
  recorder.draw(bench);
}

}  // namespace kinescope
