#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <dlfcn.h>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "app/cli/cli.hpp"
#include "app/workbench/dropping.hpp"
#include "app/workbench/navigator.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/text.hpp"
#include "kernels/runtime/buffer.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/gpu_library.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/resource_limit.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

namespace fs = std::filesystem;
using Catch::Approx;
using Words = std::vector<std::string>;

std::string told(const User& user) { return join(user.bench.messages.shown, &Message::text, "\n"); }

/// Sliders along x, each with a kilogram on it.
std::string chain(int joints) {
  std::string text = R"(<robot name="chain"><link name="l0"/>)";
  for (int i = 1; i <= joints; ++i) {
    text += formatted(
        R"(<joint name="j{0}" type="prismatic"><parent link="l{1}"/><child link="l{0}"/>
<origin xyz="0 0 0.3"/><axis xyz="1 0 0"/><limit lower="-1" upper="1" velocity="1" effort="1e5"/>
</joint><link name="l{0}"><visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual>
<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>
</link>)",
        i, i - 1);
  }
  return text + "</robot>";
}

// Disks

const Words export_names{"out.csv", "out.npz", "out.json", "out.yaml", "out.mcap", "out.glb"};

Words export_to(const std::string& path) {
  return {"trajectory", fixture("gantry.urdf"), "--to", "0.1,0.1,0.01", "--samples", "999", "-o",
          path};
}

TEST_CASE("A full disk loses nothing that was saved, and leaves no litter") {
  const ScratchFolder folder;
  const Workspace workspace(load_robot(fixture("gantry.urdf")));
  const std::string saved = folder.write("saved.kinescope", "earlier");
  for (const std::string& name : export_names) folder.write(name, "earlier");
  Words errors;
  {
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    const ResourceLimit room(RLIMIT_FSIZE, 500);
    for (const std::string& name : export_names)
      errors.push_back(run(export_to(folder / name)).err);
    Workbench bench(workspace, {.compute = {.device = Device::cpu}});
    bench.workspace.setup.payload = 2;
    bench.document.save_as(saved);
    errors.push_back(bench.document.is_unsaved() ? bench.messages.shown.back().text : "");
    std::ignore = std::signal(SIGXFSZ, handler);
  }
  for (const std::string& error : errors) CHECK_THAT(error, says("cannot write it"));
  for (const fs::directory_entry& file : fs::directory_iterator(folder.path()))
    CHECK(read_file(file) == "earlier");

  std::ofstream full("/dev/full");
  std::ostringstream err;
  CHECK(cli::run({"inspect", fixture("gantry.urdf"), "--json"}, {full, err}) == 1);
}

TEST_CASE("A kill in the middle of a save leaves the earlier file, and no other") {
  const bool is_archive = GENERATE(false, true);
  const ScratchFolder folder;
  WorkspaceFile file{Workspace(load_robot(fixture("gantry.urdf"))), {}, folder / "a.kinescope"};
  write_workspace(file);
  file.workspace.setup.payload = 2;
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    std::ignore = std::signal(SIGXFSZ, [](int) { kill(getpid(), SIGKILL); });
    const ResourceLimit room(RLIMIT_FSIZE, 500);
    is_archive ? write_npz(file.path, {}, {{"names", Words(999, "name")}}) : write_workspace(file);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WTERMSIG(status) == SIGKILL);
  CHECK(read_workspace(file.path).workspace.setup.payload == 0);
  const bool has_nameless_files =
      close(open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600)) == 0;
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == (has_nameless_files ? 1 : 2));
  write_workspace(file);
  CHECK(read_workspace(file.path).workspace.setup.payload == 2);
}

DEVICE_TEST("A cache and a state folder that cannot be written change no result") {
  const ScratchFolder folder;
  const auto move = [&](const char* name) {
    succeed({"trajectory", "ur5", "--to", "0.5,-1,1,0,0,0", "--device",
             std::string(to_string(device)), "-o", folder / name});
    return read_file(folder / name);
  };
  const std::string usual = move("usual.csv");
  // Permissions do not stop root, but a file where a folder should be does.
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_STATE_HOME"})
    setenv(variable, folder.write("file", "").c_str(), 1);
  CHECK(move("cramped.csv") == usual);
  User user(fixture("gantry.urdf"), device);
  user.bench.workspace.setup.payload = 2;
  user.bench.document.save_as(folder / "a.kinescope");
  CHECK(read_workspace(folder / "a.kinescope").workspace.setup.payload == 2);
  CHECK(user.bench.device() == device);
}

// GPUs

/// See tests/support/mock_gpu.cpp.
int fail(const char* call, cudaError_t status = cudaSuccess, int after = 0) {
  void* function = dlsym(RTLD_DEFAULT, "mock_gpu_fail");
  if (function == nullptr) SKIP("Run it through ./test, which preloads the mock GPU.");
  return reinterpret_cast<int (*)(const char*, int, int)>(function)(call, status, after);
}

const std::vector<std::pair<const char*, cudaError_t>> faults{
    {"cudaLaunchKernel", cudaErrorIllegalAddress},
    {"nvrtcCompileProgram", cudaErrorInvalidSource},
    {"cudaMallocFromPoolAsync", cudaErrorMemoryAllocation}};

void check_carries_on(User& user, const Workspace& before) {
  user.wait();
  user.wait();
  CHECK(user.bench.device() == Device::cpu);
  CHECK_THAT(told(user), says("Kernels now run on the CPU"));
  CHECK(user.bench.workspace == before);
  const Preview reference(before, ComputeOptions{}.config(Device::cpu));
  CHECK(user.bench.timed().duration() == reference.timed().duration());
  CHECK(user.sees("3D view"));
}

TEST_CASE("A command that the GPU fails gives the CPU's result", "[.mock-gpu]") {
  const ScratchFolder folder;
  const auto plan = [&](const char* device) {
    return run({"plan", fixture("puck.urdf"), "--from", "-0.5,0", "--to", "0.5,0", "--scene",
                folder.write("ball.xyz", "0 0 0\n"), "--planner", "roadmap", "--milestones", "200",
                "--device", device, "-o", folder / (device + std::string(".csv"))});
  };
  REQUIRE(plan("cpu").status == 0);
  for (const auto& [call, status] : faults) {
    CAPTURE(call);
    fail(call, status);
    const Outcome outcome = plan("auto");
    CHECK_THAT(outcome.err, says("This runs on the CPU, as the GPU failed"));
    REQUIRE(outcome.status == 0);
    CHECK(read_file(folder / "auto.csv") == read_file(folder / "cpu.csv"));
    fs::remove(folder / "auto.csv");
    fail(call, status);
    CHECK(plan("cuda").status == 1);
    CHECK_FALSE(fs::exists(folder / "cuda.csv"));
  }
  CHECK_THAT(plan("cuda").err, says("out of memory. Ask less of the GPU"));
}

TEST_CASE("A folder of problems that the GPU fails gives the CPU's plans", "[.mock-gpu]") {
  const char* planner = GENERATE("roadmap", "mppi");
  const ScratchFolder folder;
  for (const char* name : {"set/request1.yaml", "set/request2.yaml"}) {
    folder.write(name, R"(start_state: {joint_state: {name: [x, y], position: [-0.5, 0.01]}}
goal_constraints: [{joint_constraints: [{joint_name: x, position: 0.5}, {joint_name: y, position: 0.1}]}])");
  }
  const auto plan = [&](const char* device) {
    return run({"plan", fixture("puck.urdf"), "--problems", folder / "set", "--scene",
                folder.write("ball.xyz", "0 0.055 0\n"), "--planner", planner, "--device", device,
                "-o", folder / device});
  };
  fail("");
  REQUIRE(plan("cpu").status == 0);
  for (const auto& [call, status] : faults) {
    CAPTURE(planner, call);
    fail(call, status);
    const Outcome outcome = plan("auto");
    CHECK_THAT(outcome.err, says("This runs on the CPU, as the GPU failed"));
    REQUIRE(outcome.status == 0);
    CHECK(read_file(folder / "auto/plan2.csv") == read_file(folder / "cpu/plan2.csv"));
    fs::remove_all(folder / "auto");
  }
}

TEST_CASE("An ensemble past the GPU's memory is refused with the largest count that fits",
          "[.mock-gpu]") {
  fail("");
  const ScratchFolder folder;
  const auto simulate = [&](size_t count, const char* device) {
    return run({"simulate", "pendulum", "--count", std::to_string(count), "--duration", "0.001",
                "--precision", "f64", "--device", device, "-o", folder / "a.npz"});
  };
  const std::string said = simulate(400'000, "cuda").err;
  REQUIRE_THAT(said, says("400000 robots need") && says("room for "));
  const size_t most = std::stoul(said.substr(said.find("room for ") + 9));
  CHECK(simulate(most, "cuda").status == 0);
  CHECK_THAT(simulate(most + 1, "cuda").err, says("room for "));
}

TEST_CASE("A window whose GPU fails from the start uses the CPU", "[.mock-gpu]") {
  for (const auto& [call, status] : faults) {
    CAPTURE(call);
    fail(call, status);
    User user(fixture("gantry.urdf"), Device::cuda);
    check_carries_on(user, Workspace(user.bench.workspace));
  }
}

TEST_CASE("A window whose GPU dies keeps the workspace, whichever tab is open", "[.mock-gpu]") {
  const char* tab = GENERATE("Trajectory", "Dynamics", "Collision", "Field", "Sensors", "Matrices");
  CAPTURE(tab);
  fail("");
  const ScratchFolder folder;
  User user(folder.write("chain.urdf", chain(3)), Device::cuda);
  REQUIRE(user.bench.device() == Device::cuda);
  user.bench.workspace.move.goal[0] = 0.1;
  user.bench.workspace.simulation.count = 100;
  user.screen.interface().show_tab(tab);
  user.wait();
  if (user.sees("Camera on the tool")) user.click("Camera on the tool");
  REQUIRE(user.bench.device() == Device::cuda);
  const Workspace before = user.bench.workspace;
  const auto camera = user.bench.camera;

  fail("cudaLaunchKernel", cudaErrorIllegalAddress);
  user.bench.playback.seek(0.3);
  user.bench.simulator.play(true);
  check_carries_on(user, before);
  CHECK(user.bench.camera == camera);
  CHECK(user.bench.simulator.problem().empty());
  while (user.bench.history().can_undo()) user.bench.undo();
  CHECK(user.bench.workspace.move.goal[0] == 0);
}

TEST_CASE("A plan that the GPU fails is made again on the CPU", "[.mock-gpu]") {
  fail("");
  const ScratchFolder folder;
  User user(fixture("puck.urdf"), Device::cuda);
  user.bench.open(folder.write("ball.xyz", "0 0 0\n"));
  user.wait();
  user.bench.workspace.move.start = {-0.5, 0};
  user.bench.workspace.move.goal = {0.5, 0};
  user.bench.workspace.planning.planner = PlannerKind::roadmap;
  user.wait();
  fail("nvrtcCompileProgram", cudaErrorInvalidSource);
  user.click("Plan");
  user.wait();
  CHECK(user.bench.device() == Device::cpu);
  CHECK(user.screen.interface().tools().navigator->objection().empty());
}

TEST_CASE("An ensemble that the GPU has no room for is refused, and a smaller one runs",
          "[.mock-gpu]") {
  fail("");
  User user("pendulum", Device::cuda);
  fail("cudaMallocFromPoolAsync", cudaErrorMemoryAllocation);
  user.bench.workspace.simulation.count = 100'000;
  user.click("Dynamics");
  CHECK_THAT(user.bench.simulator.problem(), says("out of memory"));
  fail("");
  user.bench.workspace.simulation.count = 100;
  user.wait();
  CHECK(user.bench.simulator.problem().empty());
  CHECK(user.bench.device() == Device::cuda);
}

TEST_CASE("A real GPU's lack of memory is told, and a failed compile leaves it", "[.greedy][gpu]") {
  User user("", available(Device::cuda));
  const Workspace before = user.bench.workspace;
  CHECK_THROWS_WITH(Buffer(Memory::device, 2 * selected_gpu().memory_bytes, Stream(Device::cuda)),
                    says("out of memory. Ask less of the GPU"));
  user.wait();
  CHECK(user.bench.device() == Device::cuda);
  CHECK_THROWS_WITH(GpuLibrary({.source = "not CUDA"}, {}), says("could not compile"));
  check_carries_on(user, before);
}

// No test can use the GPU after this one.
TEST_CASE("A real GPU's illegal address leaves the workspace", "[.fatal]") {
  User user("", available(Device::cuda));
  const Workspace before = user.bench.workspace;
  const GpuLibrary library({.source = R"(extern "C" __global__ void stray(int* p) { *p = 1; })"},
                           {});
  void* nowhere = nullptr;
  void* argument = static_cast<void*>(&nowhere);
  CUDA_CHECK(cudaLaunchKernel, library.kernel("stray"), 1, 1, &argument, 0, nullptr);
  REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  user.bench.playback.seek(0.3);
  check_carries_on(user, before);
}

// Problems

const std::string tetrahedron =
    "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0 0 0.1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// The first link that moves has only a mesh, and the second an impossible inertia.
std::string write_faulty_robot(const ScratchFolder& folder) {
  const std::string path = folder.write("robot/chain.urdf", chain(2));
  folder.edit("robot/chain.urdf", R"(<visual><geometry><box size="0.1 0.1 0.1"/></geometry></visual>
<inertial><mass value="1"/><inertia ixx="1")",
              R"(<collision><geometry><mesh filename="package://parts/hull.obj"/></geometry>
</collision><inertial><mass value="1"/><inertia ixx="1.0")");
  folder.edit("robot/chain.urdf", R"(ixx="1" )", R"(ixx="9" )");
  folder.write("far/away/parts/hull.obj", tetrahedron);
  return path;
}

TEST_CASE("inspect lists problems by link, and a missing collision mesh stops a move in a scene") {
  const ScratchFolder folder;
  const std::string robot = write_faulty_robot(folder);
  std::map<std::string, nlohmann::json> by_kind;
  const nlohmann::json report = run_json({"inspect", robot});
  for (const nlohmann::json& problem : report["problems"]) by_kind[problem["kind"]] = problem;
  CHECK(by_kind["impossible inertia"]["link"] == "l2");
  CHECK(by_kind["missing file"]["link"] == "l1");
  CHECK_THAT(by_kind["missing file"]["places_tried"].dump(), says(folder / "robot"));
  CHECK_THAT(succeed({"inspect", robot}).out, says("hull.obj") && says(folder / "robot"));

  const std::string scene = folder.write("ball.xyz", "0.5 0 0.3\n");
  for (const char* command : {"trajectory", "plan"}) {
    CHECK_THAT(refusal({command, robot, "--to", "0.9,0", "--scene", scene, "-o", folder / "a.csv"}),
               says("hull.obj"));
  }
  CHECK_THAT(refusal({"trajectory", robot, "--to", "0.9,0", "--scene", scene, "--package-path",
                      folder / "far/away", "-o", folder / "a.csv"}),
             says("l1 collides"));
}

TEST_CASE("The Problems tab selects a link, and takes the folder of a missing mesh") {
  const ScratchFolder folder;
  User user(write_faulty_robot(folder));
  user.click("Problems");
  user.click("Problem of l2");
  CHECK(user.bench.selected == 2);
  CHECK(user.sees("Places tried"));

  user.click("Find the missing files…");
  user.enter(folder / "robot");
  CHECK_THAT(told(user), says("None of the missing files"));
  user.click("Find the missing files…");
  user.enter(folder / "far/away/parts");
  CHECK_FALSE(user.sees("Problem of l1"));
  CHECK_FALSE(user.sees("Places tried"));
  CHECK(user.bench.selected == 2);
  user.bench.document.save_as(folder / "a.kinescope");
  CHECK(run_json({"inspect", folder / "a.kinescope"})["problems"].size() == 1);
}

TEST_CASE("The window asks for each xacro argument by name") {
  const ScratchFolder folder;
  User user(fixture("puck.urdf"));
  const std::string path = folder.write("a.urdf.xacro", R"xml(
<robot name="made" xmlns:xacro="http://www.ros.org/wiki/xacro"><link name="$(arg first)"/>
<link name="$(arg second)"/><joint name="j" type="continuous"><parent link="$(arg first)"/>
<child link="$(arg second)"/></joint></robot>)xml");
  user.bench.open(path);
  user.wait();
  REQUIRE(user.sees("Value of first"));
  user.enter("trunk");
  REQUIRE(user.sees("Value of second"));
  user.enter("limb");
  CHECK(user.bench.robot().tree.links.at(1).name == "limb");
  user.press(ImGuiKey_R, ImGuiMod_Ctrl);
  CHECK_THAT(told(user), says("Reloaded"));
  CHECK(user.bench.robot().tree.links.at(0).name == "trunk");
}

TEST_CASE("Files that are dropped together are all taken, whatever their order") {
  const ScratchFolder folder;
  User user(fixture("puck.urdf"));
  const std::string robot = folder.write("robot/chain.urdf", chain(2));
  folder.edit("robot/chain.urdf", R"(<box size="0.1 0.1 0.1"/>)", R"(<mesh filename="hull.obj"/>)");
  open_together(
      user.bench,
      {folder.write("ball.xyz", "5 5 5\n"), folder.write("notes.md", ""),
       folder.write("robot/hull.obj", tetrahedron),
       folder.write("scene.yaml", R"(world: {collision_objects: [{id: post,
primitives: [{type: 2, dimensions: [0.1]}], primitive_poses: [{position: [4, 0, 0], orientation: [0, 0, 0, 1]}]}]})"),
       folder.write("limits.yaml",
                    "joint_limits: {j2: {has_velocity_limits: true, max_velocity: 0.25}}"),
       folder.write("other.srdf", "<robot><group name='tip'><joint name='j2'/></group></robot>"),
       robot, fixture("gantry.urdf")});
  user.wait();
  INFO(told(user));
  CHECK(user.bench.robot().groups.at(0).name == "tip");
  CHECK(user.bench.robot().limits.at(1).velocity == 0.25);
  CHECK(join(user.bench.workspace.scene.objects, &SceneObject::name) == "post, ball");
  CHECK_THAT(told(user), says("not opened: gantry.urdf, notes.md."));
}

// Reloading

void wait_until_told(User& user, const std::string& words) {
  user.bench.messages.shown.clear();
  for (int i = 0; i < 3000 && told(user).find(words) == std::string::npos; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    user.screen.step(1e-3);
  }
  REQUIRE_THAT(told(user), says(words));
  user.wait();
}

TEST_CASE("A robot is reloaded when its files change, and a broken save changes nothing") {
  const ScratchFolder folder;
  User user(folder.write("chain.urdf", chain(3)));
  Workspace& workspace = user.bench.workspace;
  workspace.move.goal = {0.1, 0.2, 0.3};
  workspace.setup.link_masses = {{2, 5}, {3, 7}};
  user.bench.open(folder.write("ball.xyz", "5 5 5\n"));
  user.wait();
  user.bench.selected = 2;
  user.bench.playback.seek(0.4);
  user.drag(user.place("3D view", {0.8, 0.8}), user.place("3D view", {0.9, 0.7}));
  user.bench.document.save_as(folder / "a.kinescope");
  const Workspace before = workspace;
  const auto camera = user.bench.camera;

  folder.write("chain.urdf", chain(3).substr(0, 400));
  wait_until_told(user, "last good model");
  CHECK(workspace == before);

  // The last link goes, and a new one comes first.
  folder.write("chain.urdf", chain(2));
  folder.edit("chain.urdf", R"(<link name="l0"/>)", R"(<link name="floor"/><link name="l0"><visual>
<geometry><mesh filename="hull.obj"/></geometry></visual></link><joint name="turn" type="continuous">
<parent link="floor"/><child link="l0"/></joint>)");
  folder.write("hull.obj", tetrahedron);
  wait_until_told(user, "Reloaded");
  CHECK_THAT(told(user), says("left out: j3, l3") && says("new, and stay at home: turn"));
  CHECK(workspace.move.goal == std::vector{0.0, 0.1, 0.2});
  CHECK(workspace.setup.link_masses == std::map<int, double>{{3, 5}});
  CHECK(workspace.scene.objects.size() == 1);
  CHECK(user.bench.selected == 3);
  CHECK(user.bench.camera == camera);
  CHECK(user.bench.playback.progress() == 0.4);
  CHECK(user.bench.document.name() == "a.kinescope");

  const auto good = workspace.robot;
  folder.write("hull.obj", "");
  wait_until_told(user, "last good model");
  CHECK(workspace.robot == good);
  user.bench.undo();
  CHECK(workspace == before);
  CHECK(user.bench.document.name() == "a.kinescope");
}

// Limits

TEST_CASE("What is past a limit is refused without being held in memory") {
  const ScratchFolder folder;
  const auto hollow = [&](const char* name, double bytes) {
    fs::resize_file(folder.write(name, ""), bytes);
    return folder / name;
  };
  const std::string robot = folder.write("chain.urdf", chain(100));
  const auto zeros = [](size_t rows, size_t columns) {
    return Array({rows, columns}, std::vector<double>(rows * columns));
  };
  NamedArrays lines;
  lines.emplace("start", zeros(1000, 100));
  lines.emplace("goal", zeros(1000, 100));
  lines.emplace("duration", Array({1000}, std::vector<double>(1000, 1)));
  write_npz(folder / "lines.npz", lines);
  // It places 10,000 triangles 2,001 times.
  std::string nodes = R"({"mesh": 0})", roots = "0";
  for (int i = 1; i <= 2000; ++i) {
    nodes += R"(, {"mesh": 0})";
    roots += formatted(", {}", i);
  }
  hollow("corners.bin", 360'000);
  const std::string crowd = folder.write("crowd.gltf", R"({"asset": {"version": "2.0"},
"buffers": [{"uri": "corners.bin", "byteLength": 360000}],
"bufferViews": [{"buffer": 0, "byteLength": 360000}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 30000, "type": "VEC3"}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "scene": 0,
"scenes": [{"nodes": [)" + roots + R"(]}], "nodes": [)" + nodes +
                                                           "]}");
  const std::string out = folder / "out.npz";
  const std::vector<std::pair<Words, std::string>> cases{
      {{"inspect", hollow("a.urdf", 21e6)}, "20 MB at most"},
      {{"inspect", robot, "--srdf", hollow("a.srdf", 21e6)}, "20 MB at most"},
      {{"inspect", robot, "--limits", hollow("a.yaml", 2e6)}, "1 MB at most"},
      {{"inspect", hollow("a.kinescope", 3e9)}, "2 GB at most"},
      {{"inspect", robot, "--scene", hollow("a.stl", 2e9)}, "1 GB at most"},
      {{"inspect", robot, "--scene", crowd}, "more than 20000000 triangles"},
      {{"inspect", robot, "--scene", folder.write("a.ply", "ply\nelement face 20000001\n")},
       "more than 20000000 triangles"},
      {{"inspect", robot, "--scene", hollow("a.pcd", 5e9)}, "4 GB"},
      {{"convert", robot, hollow("a.csv", 9e9), "-o", out}, "8 GB"},
      {{"inspect", folder.write("long.urdf", chain(1000))}, "from 1 to 1000"},
      {{"simulate", folder.write("b.urdf", chain(129)), "--duration", "1", "-o", out}, "128"},
      {{"eval", robot, "cubic-trajectory", "--in", folder / "lines.npz", "--samples", "10000000",
        "-o", out},
       "GB of memory"},
      {{"eval", robot, "cubic-trajectory", "--in", folder / "lines.npz", "--samples", "10000001",
        "-o", out},
       "10000000"}};
  const auto cap = ResourceLimit::on_memory(rlim_t{1} << 30);
  for (const auto& [words, cause] : cases) CHECK_THAT(run(words).err, says(cause));
}

TEST_CASE("A chain of 300 joints moves, with the forces that Newton gives it") {
  const ScratchFolder folder;
  succeed({"trajectory", folder.write("chain.urdf", chain(300)), "--to", "j1=0.5", "--samples", "9",
           "-o", folder / "move.csv"});
  auto columns = read_columns(folder / "move.csv");
  const double acceleration = columns["j1/acceleration"].at(2);
  CHECK(acceleration > 0.1);
  CHECK(columns["j1/effort"].at(2) == Approx(300 * acceleration));
  CHECK(columns["j300/effort"].at(2) == Approx(acceleration));
}

}  // namespace
}  // namespace kinescope::test
