#pragma once

#include "app/panels/collision_panel.hpp"
#include "app/panels/compare_panel.hpp"
#include "app/panels/dynamics_plots.hpp"
#include "app/panels/gpu_panel.hpp"
#include "app/panels/header_dialog.hpp"
#include "app/panels/loads_panel.hpp"
#include "app/panels/matrices_panel.hpp"
#include "app/panels/menu_bar.hpp"
#include "app/panels/plots.hpp"
#include "app/panels/preview_panel.hpp"
#include "app/panels/problems_panel.hpp"
#include "app/panels/profiler_panel.hpp"
#include "app/panels/sensors_panel.hpp"
#include "app/panels/setup_panel.hpp"
#include "app/panels/tuner_panel.hpp"
#include "app/view/draw_clock.hpp"

namespace kinescope {

/// The whole interface, for whichever host has an OpenGL context current and feeds ImGui its input.
class Interface {
 public:
  /// `wake` is called on another thread when a frame is needed though the user has done nothing.
  explicit Interface(Workbench& bench, std::function<void()> wake = {});

  /// Pixels to a point, for text and controls.
  void set_scale(float scale);
  /// What the user has enlarged them by.
  float& zoom() { return menu_bar_.zoom; }
  std::vector<std::string> tab_names() const;
  /// Brings a tab forward. Throws Error with the known names.
  void show_tab(std::string_view name);

  /// Runs one frame. `bind` directs OpenGL to where it is to be painted; without it, it is not.
  void run_frame(const std::function<void()>& bind);
  /// Tells the status bar what a whole frame took.
  void note_frame_time(double seconds);

  const ui::Landmarks& landmarks() const { return landmarks_; }
  const Viewport& viewport() const { return viewport_; }
  const LoadsPanel& loads() const { return loads_; }
  const MatricesPanel& matrices() const { return matrices_; }
  Tools& tools() { return tools_; }

 private:
  struct Contexts {
    Contexts();
    ~Contexts();
    Contexts(const Contexts&) = delete;
    Contexts& operator=(const Contexts&) = delete;
  };
  struct Tab {
    const char* name;
    std::function<void()> draw;
    /// A side tab without one leaves the view as it is.
    std::optional<Topic> topic{};
    /// The height that a lower tab asks for, until the user sets one.
    float least_ems = 0;
  };

  void update();
  void draw_all();
  void start_over();
  void paint();
  void lay_out();
  void present();
  void draw_view(ImVec2 size);
  void draw_main_area();
  bool is_wanted(const Tab& tab) const { return std::ranges::count(wanted_tabs_, &tab) > 0; }
  void choose_side_tab(const Tab& tab);
  void draw_side_tabs();
  void draw_lower_tabs();
  void draw_plots();
  void draw_tab(const Tab& tab);

  Workbench& bench_;
  Tools tools_{bench_};
  Reloader reloader_;
  Contexts contexts_;
  ui::Landmarks landmarks_;
  Viewport viewport_;
  MenuBar menu_bar_;
  ExportDialog exporter_;
  HeaderDialog header_;
  CollisionPanel collision_;
  SensorsPanel sensors_;
  SetupPanel setup_;
  Plots plots_;
  LoadsPanel loads_;
  PreviewPanel preview_;
  ComparePanel compare_;
  DynamicsPlots dynamics_plots_;
  MatricesPanel matrices_;
  TunerPanel tuner_;
  ProfilerPanel profiler_;
  GpuPanel gpu_;
  ProblemsPanel problems_;
  DrawClock draw_clock_;
  std::vector<Tab> side_tabs_;
  std::vector<Tab> lower_tabs_;
  const Tab* side_tab_ = &side_tabs_.front();
  const Tab* lower_tab_ = &lower_tabs_.front();
  float lower_share_ = 0.39F;  ///< Of the height.
  bool is_share_chosen_ = false;
  std::vector<const Tab*> wanted_tabs_;
  float side_ems_ = 24;
  bool is_side_chosen_ = false;
  float display_scale_ = 1;
  float scale_ = 0;
  double frame_seconds_ = 0;
};

}  // namespace kinescope
