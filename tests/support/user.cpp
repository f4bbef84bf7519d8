#include "tests/support/user.hpp"

#include <catch2/catch_test_macros.hpp>
#include <imgui_internal.h>

#include <cstdlib>

#include "engine/io/folders.hpp"
#include "kernels/runtime/formatted.hpp"

namespace kinescope::test {

User::User(const std::string& robot, Device device, glm::ivec2 size)
    : bench(robot.empty() ? demo_workspace() : Workspace(load_robot(robot)),
            {.compute = {.device = device}, .state_folder = state_folder()}),
      screen(bench, size) {
  ImGui::GetCurrentContext()->ErrorCallback = [](ImGuiContext*, void*, const char* message) {
    FAIL_CHECK("ImGui: " << message);
  };
  wait();
}

User::~User() { CHECK(glGetError() == GL_NO_ERROR); }

bool User::sees(std::string_view name) { return screen.interface().landmarks().contains(name); }

glm::vec2 User::place(std::string_view name, glm::vec2 share) {
  CAPTURE(name);
  REQUIRE(sees(name));
  const ui::Area area = screen.interface().landmarks().find(name)->second;
  return glm::mix(area.low, area.high, share);
}

void User::point(glm::vec2 at) {
  ImGui::GetIO().AddMousePosEvent(at.x, at.y);
  screen.step();
}

void User::hold(bool down, ImGuiMouseButton button) {
  ImGui::GetIO().AddMouseButtonEvent(button, down);
  screen.step();
}

void User::click(std::string_view name, glm::vec2 share) {
  point(place(name, share));
  screen.step(1);  // Or it could be half of a double click.
  hold(true);
  hold(false);
  wait();
}

void User::drag(glm::vec2 from, glm::vec2 to, ImGuiMouseButton button) {
  point(from);
  screen.step(1);
  hold(true, button);
  point((from + to) / 2.F);
  point(to);
  hold(false, button);
}

void User::scroll(float steps) {
  ImGui::GetIO().AddMouseWheelEvent(0, steps);
  screen.step();
}

void User::key(ImGuiKey key, bool down) {
  if (key == ImGuiKey_None) return;
  ImGui::GetIO().AddKeyEvent(key, down);
  screen.step();
}

void User::press(ImGuiKey key, ImGuiKey modifier) {
  this->key(modifier, true);
  this->key(key, true);
  this->key(key, false);
  this->key(modifier, false);
  wait();
}

void User::enter(const std::string& text) {
  press(ImGuiKey_A, ImGuiMod_Ctrl);
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  screen.step();
  press(ImGuiKey_Enter);
}

void User::set(std::string_view name, const std::string& text) {
  key(ImGuiMod_Ctrl, true);
  click(name);
  key(ImGuiMod_Ctrl, false);
  enter(text);
}

std::vector<glm::ivec3> User::view_pixels(float from) {
  const Image image = screen.capture();
  const glm::ivec2 low = place("3D view", {from, 0});
  const glm::ivec2 high = place("3D view", {1, 1});
  std::vector<glm::ivec3> pixels;
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const std::uint8_t* rgb = &image.rgba[size_t{4} * (y * image.width + x)];
      pixels.emplace_back(rgb[0], rgb[1], rgb[2]);
    }
  }
  return pixels;
}

void User::picture(std::string_view name) {
  const char* folder = std::getenv("KINESCOPE_PICTURES");
  if (folder == nullptr || *folder == '\0') return;
  // The tooltip of the last control that was used would cover part of it.
  const float delay = std::exchange(ImGui::GetStyle().HoverDelayShort, FLT_MAX);
  std::filesystem::create_directories(folder);
  write_png(formatted("{}/{}-{}.png", folder, name, to_string(bench.device())), screen.capture());
  ImGui::GetStyle().HoverDelayShort = delay;
}

void User::wait() {
  for (int i = 0; i < 4; ++i) {
    bench.jobs.wait(bench.messages);
    bench.simulator.wait();
    screen.step();
  }
}

}  // namespace kinescope::test
