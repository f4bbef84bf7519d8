#pragma once

#include <deque>

#include "app/workbench/study.hpp"
#include "engine/sensing/capture_file.hpp"
#include "engine/studies/observer.hpp"

namespace kinescope {

/// Keeps what the sensors see up with the view, and acts on it. It draws nothing.
class Sensing {
 public:
  explicit Sensing(Workbench& bench) : bench_(bench) {}

  Pairing pairing = Pairing::chain;
  size_t stage = 0;  ///< The selected one. Undoing may have removed it.
  Amount colouring = Amount::range;
  bool is_previewed = false;  ///< The Preview tab sets it in each of its frames.

  /// Call it once a frame, after the view's edits.
  void follow();
  /// Whether there are sensors, and a tab that is about them.
  bool is_shown() const { return is_shown_; }
  bool has_failed() const { return study_.has_failed() || errand_.has_failed(); }
  /// The settings above, as far as they apply to the selected sensor. There must be one.
  Focus focus() const;

  /// The latest, which may be a frame or more behind. Null until there is one.
  const std::shared_ptr<const Sighting>& sighting() const { return sighting_; }
  /// The selected sensor's latest, if its chain ran.
  const Capture* capture() const;
  /// Whether the next one is keeping the user waiting, as when a stage is compiled.
  bool is_delayed() const;
  /// Over the last second of playing.
  std::optional<double> captures_a_second() const;

  /// Of that capture, on a worker.
  void make_obstacles() const;
  void write(const std::filesystem::path& path, const Capture& capture,
             const CaptureExport& options) const;

 private:
  /// A preview's revision and which of its scenes, then the link poses and the noise's frame.
  using Question = std::tuple<std::shared_ptr<Observer>, std::uint64_t, const Scene*,
                              std::vector<double>, unsigned, Focus, std::vector<Sensor>>;

  void take_answer(bool is_playing);
  void ask();

  Workbench& bench_;
  bool is_shown_ = false;
  Study<Observer> study_;
  std::shared_ptr<Observer> observer_;
  Errand<Question, std::shared_ptr<const Sighting>> errand_{Jobs::Manner::quiet};
  std::shared_ptr<const Sighting> sighting_;
  unsigned frame_ = 0;
  double asked_at_ = 0;
  std::deque<double> arrivals_;
};

}  // namespace kinescope
