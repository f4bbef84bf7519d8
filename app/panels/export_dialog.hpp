#pragma once

#include "app/film/filming.hpp"
#include "app/panels/record_dialog.hpp"
#include "app/ui/file_dialog.hpp"
#include "app/workbench/workbench.hpp"

namespace kinescope {

/// Asks where and how to write the trajectory or a film of it, and for an override if it breaks a
/// limit. While the simulation is shown, it asks for that instead.
class ExportDialog {
 public:
  ExportDialog();

  RecordDialog recorder;

  void show(const Workbench& bench);
  /// A film has those layers. An objection is why the preview may not be written at all.
  void draw(Workbench& bench, const Layers& layers, std::string_view objection);

 private:
  /// All that the number of samples depends on.
  using Sampling = std::tuple<std::optional<double>, std::optional<double>, std::optional<double>,
                              double, size_t, bool>;

  bool is_for_film() const;
  bool is_for_controller() const;
  Film film() const;
  void draw_format();
  void draw_rate(const TimedMove& timed);
  void draw_range(double duration);
  void draw_size();
  /// These three return whether the user may go on.
  bool draw_count(const TimedMove& timed);
  bool draw_verdict(const TimedMove& timed);
  bool draw_settings(const Workbench& bench);
  void follow_filming(Workbench& bench);

  ui::FileDialog dialog_;
  ui::FileDialog rollouts_dialog_{
      "Export rollouts", ui::FileDialog::Purpose::save, {".npz", ".csv"}};
  ExportOptions options_;
  Sampling counted_;  ///< Millions of times are too slow to list in each frame.
  std::string count_text_;
  bool can_sample_ = false;
  double film_rate_ = Film::usual_rate;
  glm::ivec2 film_size_ = Film::usual_size;
  std::optional<Filming> filming_;
  double rollout_duration_ = 1;
};

}  // namespace kinescope
