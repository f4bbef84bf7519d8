#include "app/window.hpp"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_internal.h>

#include <cstdlib>
#include <thread>

#include "app/interface.hpp"
#include "app/ui/zoom.hpp"
#include "app/workbench/dropping.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

[[noreturn]] void fail(std::string_view what) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Error("{}: {}. `kinescope screenshot` needs no display.", what,
              reason != nullptr ? reason : "no reason was given");
}

struct Glfw {
  Glfw() {
    // Probing for Wayland where there is none prints an error.
    if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() != GLFW_TRUE) fail("The display could not be opened");
  }
  ~Glfw() { glfwTerminate(); }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
};

GLFWwindow* create_window(glm::ivec2 size) {
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
    size = glm::min(glm::vec2(size) * ImGui_ImplGlfw_GetContentScaleForMonitor(monitor),
                    glm::vec2(room));
  }
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  // By these a desktop finds the window's entry, and so its icon.
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "kinescope");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "kinescope");
  GLFWwindow* window = glfwCreateWindow(size.x, size.y, "Kinescope", nullptr, nullptr);
  if (window == nullptr) fail("A window with OpenGL 3.3 could not be made");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(1);
  return window;
}

void open_dropped(GLFWwindow* window, int count, const char** paths) {
  open_together(*static_cast<Workbench*>(glfwGetWindowUserPointer(window)), {paths, paths + count});
}

void ask_to_close(GLFWwindow* window, Workbench& bench) {
  glfwSetWindowShouldClose(window, GLFW_FALSE);
  bench.quit();
  // It may have been closed from the task bar, where the question would not be seen.
  if (!bench.wants_to_quit && glfwGetWindowAttrib(window, GLFW_ICONIFIED) == GLFW_TRUE)
    glfwRestoreWindow(window);
}

/// Sleeps while nothing would change on screen.
class Pacer {
 public:
  void wait_for_frame(GLFWwindow* window, const Workbench& bench) {
    const bool is_hidden = glfwGetWindowAttrib(window, GLFW_ICONIFIED) == GLFW_TRUE;
    if (bench.is_changing()) linger();
    if ((!is_hidden || bench.wants_frames) && (glfwGetTime() < awake_until_ || frames_owed_ > 0)) {
      frames_owed_ = std::max(frames_owed_ - 1, 0);
      // Where swapping does not wait for the display, this keeps the rate within reason.
      // While kernels are being timed, it leaves them most of the time.
      const double due = bench.lab.is_busy() ? glfwGetTime() + 0.02 : began_ + 1.0 / 240;
      std::this_thread::sleep_for(std::chrono::duration<double>(due - glfwGetTime()));
      glfwPollEvents();
    } else if (bench.messages.has_news() || bench.wants_refreshing) {
      glfwWaitEventsTimeout(0.5);
    } else {
      glfwWaitEvents();
      linger();
    }
    if (!ImGui::GetCurrentContext()->InputEventsQueue.empty() ||
        glfwWindowShouldClose(window) == GLFW_TRUE) {
      linger();
    }
    began_ = glfwGetTime();
  }

  double frame_seconds() const { return glfwGetTime() - began_; }

 private:
  /// Tooltips and layouts settle a little after the last event, and take a few frames however
  /// slow those are.
  void linger() {
    awake_until_ = glfwGetTime() + 0.6;
    frames_owed_ = settling_frames;
  }

  double awake_until_ = glfwGetTime() + 1;
  static constexpr int settling_frames = 4;
  int frames_owed_ = settling_frames;
  double began_ = 0;
};

}  // namespace

bool has_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  });
}

void run_window(Workbench& bench, glm::ivec2 size) {
  const Glfw glfw;
  GLFWwindow* window = create_window(size);
  glfwSetWindowUserPointer(window, &bench);
  glfwSetDropCallback(window, open_dropped);
  Interface interface(bench, glfwPostEmptyEvent);
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  const std::shared_ptr<void> backend(nullptr, [](void*) { ImGui_ImplGlfw_Shutdown(); });

  float zoom = interface.zoom() = ui::remembered_zoom();
  Pacer pacer;
  std::string title;
  while (!bench.wants_to_quit) {
    pacer.wait_for_frame(window, bench);
    if (glfwWindowShouldClose(window) == GLFW_TRUE) ask_to_close(window, bench);
    interface.set_scale(ImGui_ImplGlfw_GetContentScaleForWindow(window));
    ImGui_ImplGlfw_NewFrame();

    interface.run_frame([] { glBindFramebuffer(GL_FRAMEBUFFER, 0); });
    glfwSwapBuffers(window);
    interface.note_frame_time(pacer.frame_seconds());
    if (std::exchange(zoom, interface.zoom()) != interface.zoom()) {
      bench.jobs.start("Saving the text size", [zoom] {
        ui::remember_zoom(zoom);
        return [] {};
      });
    }
    const Document& document = bench.document;
    const std::string wanted =
        formatted("{}{} – Kinescope", document.is_unsaved() ? "*" : "", document.name());
    if (std::exchange(title, wanted) != wanted) glfwSetWindowTitle(window, title.c_str());
  }
  glfwHideWindow(window);  // An export may still have to finish.
}

}  // namespace kinescope
