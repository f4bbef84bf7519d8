#include "engine/io/folders.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

void set_payload(User& user, const std::string& payload) {
  user.click("Setup");
  user.set("Payload", payload);
}

void save_as(User& user, const std::string& path) {
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  user.enter(path);
}

double payload_in(const std::string& path) { return read_workspace(path).workspace.setup.payload; }

size_t abandoned_count() {
  return AutosaveSlot::claim_abandoned(state_folder() / "autosave").size();
}

TEST_CASE("A user saves a workspace, and another window opens it as it was") {
  const ScratchFolder folder;
  Move move;
  Camera camera;
  {
    User user("pendulum");
    CHECK_FALSE(user.bench.document.is_unsaved());
    user.set("Goal pivot", "45");
    user.click("Degrees");
    user.drag(user.place("3D view", {0.9, 0.9}), user.place("3D view", {0.8, 0.8}));
    CHECK(user.bench.document.is_unsaved());
    save_as(user, folder / "swing.v2");
    CHECK(user.bench.document.name() == "swing.v2.kinescope");

    set_payload(user, "2");
    user.press(ImGuiKey_S, ImGuiMod_Ctrl);
    CHECK_FALSE(user.bench.document.is_unsaved());
    move = user.bench.workspace.move;
    camera = user.screen.interface().viewport().camera();
  }
  CHECK(abandoned_count() == 0);
  User user("cart-pole");
  user.click("File");
  user.click("Open recent");
  user.click(folder / "swing.v2.kinescope");
  CHECK(user.bench.workspace.move == move);
  CHECK(user.bench.workspace.setup.payload == 2);
  CHECK(user.screen.interface().viewport().camera() == camera);
  CHECK_FALSE(user.bench.degrees);
  CHECK_FALSE(user.bench.document.is_unsaved());

  // What was open before must not be saved over that file.
  user.press(ImGuiKey_Z, ImGuiMod_Ctrl);
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  CHECK(user.sees("File name"));
  CHECK(payload_in(folder / "swing.v2.kinescope") == 2);
}

TEST_CASE("A workspace that was saved in the Dynamics tab opens there, with its camera") {
  const ScratchFolder folder;
  User user("pendulum");
  user.click("Dynamics");
  user.point(user.place("3D view"));
  user.scroll(-3);
  const Camera& camera = user.screen.interface().viewport().camera();
  const Camera saved = camera;
  save_as(user, folder / "swing");
  user.bench.open("cart-pole");
  user.wait();
  user.click("Trajectory");

  user.bench.open(folder / "swing.kinescope");
  user.wait();
  user.wait();
  CHECK(user.bench.simulator.now() != nullptr);
  CHECK(camera == saved);
}

TEST_CASE("Closing with unsaved changes asks first") {
  const ScratchFolder folder;
  {
    User user("pendulum");
    set_payload(user, "2");
    user.press(ImGuiKey_Q, ImGuiMod_Ctrl);
    user.click("Cancel");
    CHECK_FALSE(user.sees("Don't save"));

    // Neither backing out of the name nor a failed save closes it.
    user.press(ImGuiKey_Q, ImGuiMod_Ctrl);
    user.click("Save");
    user.press(ImGuiKey_Escape);
    user.press(ImGuiKey_Q, ImGuiMod_Ctrl);
    user.click("Save");
    user.enter(folder / "absent/work");
    CHECK_THAT(user.bench.messages.shown.at(0).text, says("its folder does not exist"));
    CHECK_FALSE(user.bench.wants_to_quit);

    user.press(ImGuiKey_Q, ImGuiMod_Ctrl);
    SECTION("Save") {
      user.click("Save");
      user.enter(folder / "work");
      CHECK(payload_in(folder / "work.kinescope") == 2);
    }
    SECTION("Don't save") { user.click("Don't save"); }
    CHECK(user.bench.wants_to_quit);
  }
  CHECK(abandoned_count() == 0);
}

TEST_CASE("Saving asks before it replaces what another program has written since") {
  const ScratchFolder folder;
  const std::string path = folder / "work.kinescope";
  User user("pendulum");
  save_as(user, path);
  fs::last_write_time(path, fs::last_write_time(path) + std::chrono::seconds(1));
  set_payload(user, "2");
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  user.click("Save");
  CHECK(payload_in(path) == 0);
  user.click("Replace");
  CHECK(payload_in(path) == 2);
}

TEST_CASE("Work that a window left survives other work, and is restored under its name") {
  const ScratchFolder folder;
  const std::string path = folder / "work.kinescope";
  {
    User crashed("pendulum");
    save_as(crashed, path);
    set_payload(crashed, "2");
  }
  {
    User user("cart-pole");
    user.bench.document.find_abandoned();
    user.wait();
    user.click("Later");
    set_payload(user, "3");

    user.click("File");
    user.click("Recover unsaved work…");
    CHECK(user.bench.document.abandoned.size() == 1);
    user.click("Restore");
    user.click("Don't save");
    CHECK(user.bench.workspace.setup.payload == 2);
    CHECK(user.bench.document.is_unsaved());
  }
  REQUIRE(abandoned_count() == 1);
  {
    User user("cart-pole");
    user.bench.document.find_abandoned();
    user.wait();
    user.click("Restore");
    CHECK(payload_in(path) == 0);
    user.press(ImGuiKey_S, ImGuiMod_Ctrl);
    CHECK(payload_in(path) == 2);
  }
  CHECK(abandoned_count() == 0);
}

TEST_CASE("Work whose robot has gone is kept until the user discards it") {
  const ScratchFolder folder;
  fs::copy(share_folder() / "assets/robots/pendulum.urdf", folder.path());
  {
    User crashed(folder / "pendulum.urdf");
    set_payload(crashed, "2");
  }
  fs::remove(folder / "pendulum.urdf");
  User user("cart-pole");
  user.bench.document.find_abandoned();
  user.wait();
  user.click("Restore");
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("pendulum.urdf. Put it back"));
  CHECK_FALSE(is_empty(state_folder() / "autosave"));
  user.click("Discard");
  CHECK(is_empty(state_folder() / "autosave"));
}

}  // namespace
}  // namespace kinescope::test
