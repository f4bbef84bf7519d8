#include "app/workbench/sensing.hpp"

#include "app/workbench/sensor_editor.hpp"
#include "engine/scene/editing.hpp"
#include "engine/sensing/scan.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {

Focus Sensing::focus() const {
  const SensorEditor editor(bench_);
  const Sensor& sensor = *editor.selected();
  Focus focus{editor.index(), pairing,
              std::min(stage, std::max<size_t>(sensor.chain.size(), 1) - 1), colouring,
              sensor.is_lidar() ? nullptr : bench_.photo};
  if (pairing == Pairing::stage ? sensor.chain.empty() : focus.photo != nullptr)
    focus.pairing = Pairing::chain;
  return focus;
}

void Sensing::follow() {
  bench_.refresh();
  is_shown_ = (std::exchange(is_previewed, false) || bench_.topic == Topic::sensors) &&
              !bench_.workspace.sensors.empty();
  // Its hierarchies and kernels are kept for the next visit.
  observer_ = study_.follow(bench_, is_shown_ || observer_);
  const Simulator& simulator = bench_.simulator;
  const bool is_playing = simulator.is_shown ? simulator.is_changing() : bench_.playback.playing();
  if (!is_shown_ || !observer_) errand_.forget();
  take_answer(is_playing);
  if (!is_shown_ || !observer_ || errand_.is_busy()) return;
  if (is_playing) ++frame_;
  asked_at_ = profiler::now();
  ask();
}

void Sensing::take_answer(bool is_playing) {
  std::shared_ptr<const Sighting> latest = errand_.answer().value_or(nullptr);
  // A job that was under way may have answered for the last robot or device.
  if (!is_shown_ ||
      (latest && (latest->robot != bench_.workspace.robot || latest->device != bench_.device())))
    latest.reset();
  if (!is_playing || !latest) arrivals_.clear();
  if (std::exchange(sighting_, latest) == latest || !latest) return;
  arrivals_.push_back(profiler::now());
  while (arrivals_.size() > 2 && arrivals_.back() - arrivals_.front() > 1) arrivals_.pop_front();
}

void Sensing::ask() {
  const Scene& scene =
      bench_.simulator.now() != nullptr ? bench_.timed().scene_at(0) : bench_.shown_scene();
  const std::vector<double> poses = bench_.shown_link_poses();
  const Focus now = focus();
  errand_.ask(bench_.jobs, "Sensing",
              {observer_, bench_.preview().revision(), &scene, poses, frame_, now,
               bench_.workspace.sensors},
              [&] {
                return [observer = observer_, sensors = bench_.workspace.sensors, scene, poses, now,
                        frame = frame_] {
                  return std::make_shared<const Sighting>(
                      observer->observe(sensors, scene, poses, now, frame));
                };
              });
}

const Capture* Sensing::capture() const {
  const Sensor* selected = SensorEditor(bench_).selected();
  const bool has_one = selected != nullptr && sighting_ && sighting_->problem.empty() &&
                       sighting_->capture->sensor.name == selected->name;
  return has_one ? &*sighting_->capture : nullptr;
}

bool Sensing::is_delayed() const {
  constexpr double patience = 0.5;
  return errand_.is_busy() && profiler::now() - asked_at_ > patience;
}

std::optional<double> Sensing::captures_a_second() const {
  if (arrivals_.size() < 2) return std::nullopt;
  return (arrivals_.size() - 1) / (arrivals_.back() - arrivals_.front());
}

void Sensing::make_obstacles() const {
  bench_.jobs.start("Making obstacles", [&bench = bench_, capture = *capture()] {
    return [&bench, object = scan_obstacles(capture)] {
      bench.commit();
      bench.messages.tell(formatted("The scan is now the obstacle '{}', in the Scene tab.",
                                    add_object(bench.workspace, object)));
    };
  });
}

void Sensing::write(const std::filesystem::path& path, const Capture& capture,
                    const CaptureExport& options) const {
  bench_.write_with_notes(path, [capture, options](const std::filesystem::path& to) {
    return write_capture(to, capture, options);
  });
}

}  // namespace kinescope
