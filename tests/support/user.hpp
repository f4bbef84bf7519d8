#pragma once

#include "app/offscreen.hpp"

namespace kinescope::test {

/// Works the real interface with mouse and key events, as a person would.
class User {
 public:
  /// The smallest window that everything fits in, and the size of the guides' pictures.
  static constexpr glm::ivec2 small_window{1280, 720};

  explicit User(const std::string& robot, Device device = Device::cpu,
                glm::ivec2 size = {1100, 760});
  ~User();
  User(const User&) = delete;
  User& operator=(const User&) = delete;

  Workbench bench;
  Offscreen screen;

  bool sees(std::string_view name);
  /// A point of a named control, as a share of its width and height.
  glm::vec2 place(std::string_view name, glm::vec2 share = {0.5, 0.5});

  void point(glm::vec2 at);
  void hold(bool down, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void click(std::string_view name, glm::vec2 share = {0.5, 0.5});
  void drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void scroll(float steps);
  void press(ImGuiKey key, ImGuiKey modifier = ImGuiKey_None);
  /// Replaces the focused field's text, and presses Enter.
  void enter(const std::string& text);
  /// Ctrl-clicks a number and enters another.
  void set(std::string_view name, const std::string& text);
  /// The colours of the 3D view, from a share of its width rightward.
  std::vector<glm::ivec3> view_pixels(float from = 0);
  /// Saves the window as NAME-cpu.png or NAME-cuda.png, if KINESCOPE_PICTURES names a folder.
  void picture(std::string_view name);
  /// Until workers have finished and the layout has settled.
  void wait();

 private:
  void key(ImGuiKey key, bool down);
};

}  // namespace kinescope::test
