#include <cstdlib>
#include <thread>

#include "engine/io/files.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"
#include "tests/support/video.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;

/// Until it goes, the PATH has only this ffmpeg, or with no script none.
class MockFfmpeg {
 public:
  explicit MockFfmpeg(const std::string& script) {
    if (!script.empty()) {
      const std::string start = formatted("#!/bin/sh\nPATH='{}'\nfor out; do :; done\n", path_);
      fs::permissions(folder_.write("ffmpeg", start + script), fs::perms::owner_all);
    }
    setenv("PATH", folder_.path().c_str(), 1);
  }
  ~MockFfmpeg() { setenv("PATH", path_.c_str(), 1); }
  MockFfmpeg(const MockFfmpeg&) = delete;
  MockFfmpeg& operator=(const MockFfmpeg&) = delete;

 private:
  ScratchFolder folder_;
  std::string path_ = std::getenv("PATH");
};

std::vector<std::string> filming(const std::string& output, const char* duration = "1") {
  return {"trajectory", "pendulum", "--to", "1.5",  "--duration", duration,
          "--rate",     "4",        "-o",   output, "--size",     "200x200"};
}

size_t count_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

void watch_filming(User& user) {
  while (user.bench.wants_frames) {
    std::this_thread::yield();
    user.screen.step();
  }
}

TEST_CASE("Frames replace a longer export whole, and never a user's own files") {
  const ScratchFolder folder;
  succeed(filming(folder / "swing.png"));
  CHECK(count_in(folder / "swing_frames") == 5);
  const auto frame = [&](int k) {
    return decode_image(read_file(folder / formatted("swing_frames/frame_00000{}.png", k)));
  };
  CHECK(frame(0).width == 200);
  CHECK((frame(0).rgba != frame(2).rgba));

  // It is too fast for the limits, which pictures need not keep.
  succeed(filming(folder / "swing.png", "0.25"));
  CHECK(count_in(folder / "swing_frames") == 2);
  folder.write("swing_frames/notes.txt", "mine");
  CHECK_THAT(refusal(filming(folder / "swing.png")), says("it holds notes.txt"));
  CHECK(count_in(folder / "swing_frames") == 3);
  CHECK(count_in(folder.path()) == 1);
}

TEST_CASE("Video goes through ffmpeg, whose failure or absence leaves the earlier file") {
  const ScratchFolder folder;
  const std::string path = folder / "a $(b); 'c'.mp4";
  {
    const MockFfmpeg ffmpeg(R"({ echo "$@"; wc -c; } > "$out")");
    succeed(filming(path));
  }
  const std::string earlier = read_file(path);
  CHECK_THAT(earlier, says("-video_size 200x200 -framerate 4 ") && says("-f mp4") &&
                          says(formatted("\n{}\n", 5 * 200 * 200 * 4)));
  for (const auto& [script, message] :
       {std::pair{"", "ffmpeg, which is not on the PATH"},
        {"echo no such encoder >&2; exit 1", "ffmpeg failed: no such encoder"},
        {R"(cat > "$out"; exit 1)", "ffmpeg failed"}}) {
    const MockFfmpeg ffmpeg(script);
    CHECK_THAT(refusal(filming(path)), says(message));
    CHECK(read_file(path) == earlier);
    CHECK(count_in(folder.path()) == 1);
  }
}

TEST_CASE("The window films from the user's camera, as a command does from the saved one") {
  const ScratchFolder folder;
  User user("pendulum");
  user.set("Goal pivot", "90");
  user.drag(user.place("3D view", {0.9, 0.9}), user.place("3D view", {0.7, 0.8}));
  user.press(ImGuiKey_S, ImGuiMod_Ctrl);
  user.enter(folder / "swing");

  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.click("Format");
  user.click("Frames in a folder (.png)");
  user.set("Export from", "0.2");
  user.set("Export to", "0.3");
  user.set("Film width", "240");
  user.set("Film height", "200");
  user.click("File name");
  user.enter(folder / "window");
  watch_filming(user);
  CHECK(count_in(folder / "window_frames") == 4);

  succeed({"trajectory", folder / "swing.kinescope", "--begin", "0.2", "--end", "0.3", "--size",
           "240x200", "-o", folder / "shell.png"});
  CHECK((read_file(folder / "window_frames/frame_000002.png") ==
         read_file(folder / "shell_frames/frame_000002.png")));
}

TEST_CASE("A film can be stopped while ffmpeg is stuck, and the window works meanwhile") {
  const ScratchFolder folder;
  const std::string path = folder.write("swing.mp4", "earlier");
  const MockFfmpeg ffmpeg("exec sleep 60");
  User user("pendulum");
  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(path);
  user.click("Replace");
  user.set("Goal pivot", "90");
  CHECK(user.bench.workspace.move.goal[0] > 1.5);
  user.click("Stop filming");
  watch_filming(user);
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("was stopped"));
  CHECK(read_file(path) == "earlier");
  CHECK(count_in(folder.path()) == 1);
}

TEST_CASE("Motion JPEG needs no ffmpeg, and has the frames' pictures") {
  const ScratchFolder folder;
  const MockFfmpeg none("");
  succeed(filming(folder / "swing.mkv"));
  succeed(filming(folder / "swing.png"));
  const Video video(folder / "swing.mkv");
  REQUIRE(video.times == std::vector{0.0, 0.25, 0.5, 0.75, 1.0});
  CHECK(video.duration == 1.25);
  const Image frame = decode_image(read_file(folder / "swing_frames/frame_000002.png"));
  CHECK(difference_between(decode_image(video.pictures[2]), frame) <
        0.7 * difference_between(decode_image(video.pictures[0]), frame));
}

TEST_CASE("A recording has the window with the mouse and without its sign, and outlasts quitting") {
  const ScratchFolder folder;
  User user("pendulum", Device::cpu, {640, 480});
  user.point({400, 100});
  const Image before = user.screen.capture();
  user.press(ImGuiKey_F9);
  user.enter(folder / "talk");
  const Image during = user.screen.capture();
  const glm::ivec2 dot = user.place("Recording", {0, 0.5}) + glm::vec2(ui::em(0.8F), 0);
  user.press(ImGuiKey_Q, ImGuiMod_Ctrl);
  REQUIRE(user.bench.wants_to_quit);

  const Image recorded = decode_image(Video(folder / "talk.mkv").pictures.back());
  CHECK(difference_between(recorded, before) < 4);
  const auto red_at = [](const Image& image, glm::ivec2 at) {
    return image.rgba[size_t{4} * (at.y * image.width + at.x)];
  };
  CHECK(red_at(recorded, dot) + 100 < red_at(during, dot));
  CHECK(red_at(recorded, {408, 100}) > red_at(during, {408, 100}) + 100);
}

TEST_CASE("An encoder that is stuck costs a recording pictures, and never holds up the window") {
  const ScratchFolder folder;
  const MockFfmpeg ffmpeg(
      formatted(R"(until [ -e '{}' ]; do sleep 0.05; done; cat > "$out")", folder / "go"));
  User user("pendulum", Device::cpu, {640, 480});
  user.click("File");
  user.click("Record the window…");
  user.enter(folder / "talk.mp4");
  for (int i = 0; i < 40; ++i) user.screen.frame(0.1);
  folder.write("go", "");
  user.click("Recording");
  // Those that fit in its socket, and the three that the window has room for.
  const size_t count = Video(folder / "talk.mp4").pictures.size();
  CHECK((count > 0 && count < 20));
}

TEST_CASE("A recording that cannot be written stops and says why, and the earlier file stays") {
  const ScratchFolder folder;
  const std::string path = folder.write("talk.mp4", "earlier");
  const MockFfmpeg none("");
  User user("pendulum");
  user.press(ImGuiKey_F9);
  user.enter(path);
  user.click("Replace");
  while (user.sees("Recording")) user.screen.step();
  user.wait();
  CHECK_THAT(user.bench.messages.shown.at(0).text, says("not on the PATH") && says(".mkv"));
  CHECK(read_file(path) == "earlier");
  CHECK(count_in(folder.path()) == 1);
}

TEST_CASE("A long recording of sensors can be stopped, which leaves the earlier file") {
  const ScratchFolder folder;
  const std::string path = folder.write("swing.mcap", "earlier");
  User user("pendulum");
  user.set("Goal pivot", "10");
  user.bench.workspace.move.duration = 500;
  user.bench.workspace.sensors = {{.name = "eye", .optics = rays::Camera{32, 24}, .rate = 1000}};
  user.bench.export_to(path, {});
  // A click would wait for the export to end.
  for (int frame = 0; frame < 3; ++frame) user.screen.step();
  user.point(user.place("Stop export"));
  user.hold(true);
  user.hold(false);
  user.wait();
  CHECK_THAT(user.bench.messages.shown.back().text, says("was stopped"));
  CHECK_FALSE(user.sees("Stop export"));
  CHECK(read_file(path) == "earlier");
  CHECK(count_in(folder.path()) == 1);
}

TEST_CASE("The dialog's format, rate, range and efforts are those of the command") {
  const ScratchFolder folder;
  User user("pendulum");
  user.set("Goal pivot", "90");
  const std::string goal = formatted("{}", user.bench.workspace.move.goal[0]);
  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(folder / "swing.xlsx");
  CHECK(is_empty(folder.path()));
  user.set("Export rate", "20");
  user.click("Format");
  user.click("ROS 2 JointTrajectory (.yaml)");
  user.click("With efforts, which a controller would apply");
  user.click("Save");
  succeed({"trajectory", "pendulum", "--to", goal, "--rate", "20", "--efforts", "-o",
           folder / "shell.yaml"});
  CHECK(read_file(folder / "swing.yaml") == read_file(folder / "shell.yaml"));

  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.set("Export from", "0.25");
  user.set("Export to", "0.35");
  user.click("File name");
  user.enter(folder / "part.csv");
  CHECK(read_columns(folder / "part.csv")["time"] == std::vector{0.25, 0.25 + 1 / 20.0, 0.35});
}

TEST_CASE("A log is imported, is told from a limits file, and exports whatever it breaks") {
  const ScratchFolder folder;
  User user("pendulum");
  user.click("File");
  user.click("Import a log…");
  user.enter(folder.write("fast.csv", "time,pivot/position\n0,0\n0.001,1\n0.002,0\n"));
  REQUIRE(user.bench.workspace.log);
  CHECK_FALSE(user.bench.timed().violations.empty());
  user.press(ImGuiKey_E, ImGuiMod_Ctrl);
  user.enter(folder / "fast.yaml");

  user.click("File");
  user.click("Close the log");
  CHECK_FALSE(user.bench.workspace.log);
  // As dropping them does.
  user.bench.open(folder / "fast.yaml");
  user.wait();
  user.bench.open(folder.write("limits.yaml", "joint_limits: {pivot: {max_velocity: 2}}"));
  user.wait();
  CHECK(user.bench.robot().limits[0].velocity == 2);
  REQUIRE(user.bench.workspace.log);
  CHECK(user.bench.workspace.log->q == std::vector{0.0, 1.0, 0.0});

  const Workspace before = user.bench.workspace;
  user.bench.open(folder.write("bad.csv", "time,pivot/position\n0,0\n1,x\n"));
  user.wait();
  CHECK_THAT(user.bench.messages.shown.back().text, says("bad.csv"));
  CHECK((user.bench.workspace == before));
}

}  // namespace
}  // namespace kinescope::test
