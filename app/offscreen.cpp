#include "app/offscreen.hpp"

#include <chrono>

namespace kinescope {

Offscreen::Offscreen(Workbench& bench, glm::ivec2 size)
    : bench_(bench), target_(size, 0), interface_(bench) {
  ImGui::GetIO().DisplaySize = ImVec2(size.x, size.y);
}

void Offscreen::step(double seconds) {
  ImGui::GetIO().DeltaTime = seconds;
  interface_.run_frame({});
}

double Offscreen::frame(double seconds) {
  const auto start = std::chrono::steady_clock::now();
  ImGui::GetIO().DeltaTime = seconds;
  interface_.run_frame([this] { target_.bind(); });
  glFinish();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  interface_.note_frame_time(took.count());
  return took.count();
}

Image Offscreen::capture() {
  // ImGui takes a few frames to size tables and to switch tabs, and a tab may start a job.
  for (int i = 0; i < 6; ++i) {
    bench_.jobs.wait(bench_.messages);
    bench_.simulator.wait();
    frame();
  }
  return target_.read();
}

}  // namespace kinescope
