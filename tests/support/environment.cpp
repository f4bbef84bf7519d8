#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <cstdlib>
#include <optional>

#include "app/view/egl_context.hpp"
#include "engine/io/folders.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

/// Keeps tests away from the user's caches, recent files, stored tunings and display.
class Isolation : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

  void testCaseStarting(const Catch::TestCaseInfo& /*test*/) override {
    const ScratchFolder& home = home_.emplace();
    setenv("XDG_CACHE_HOME", (home / "cache").c_str(), 1);
    setenv("XDG_STATE_HOME", (home / "state").c_str(), 1);
    // Compiling shaders is most of an interface test's time, and they are the same in all.
    setenv("MESA_SHADER_CACHE_DIR", (share_folder() / "../../shader-cache").c_str(), 0);
    EglContext::offer_own_mesa();
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
  }

 private:
  std::optional<ScratchFolder> home_;
};

CATCH_REGISTER_LISTENER(Isolation)

}  // namespace
}  // namespace kinescope::test
