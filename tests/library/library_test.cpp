#include <catch2/catch_get_random_seed.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cuda_runtime_api.h>

#include <future>
#include <random>
#include <ranges>

#include "engine/io/npz.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/runtime/cuda_check.hpp"
#include "kernels/runtime/registry.hpp"
#include "kernels/sensor/entries.hpp"
#include "library/api.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Numbers = std::vector<double>;
using Shape = std::vector<size_t>;

v1::Context context_on(Device device) {
  return v1::Context({.device = device == Device::cuda ? v1::Device::cuda : v1::Device::cpu});
}

Precision precision_of(const v1::Port& port) {
  return std::array{Precision::u8, Precision::f16, Precision::f32,
                    Precision::f64}[static_cast<size_t>(port.precision)];
}

Numbers uniform(size_t count, double low = -1, double high = 1) {
  thread_local std::mt19937 random(Catch::getSeed());
  Numbers numbers(count);
  for (double& number : numbers) number = std::uniform_real_distribution(low, high)(random);
  return numbers;
}

/// An array for a port, in host or device memory.
class Held {
 public:
  Held(const v1::Port& port, size_t batch, const Numbers& numbers, v1::Memory memory)
      : host(Array(port.shape(batch), numbers).converted_to(precision_of(port))),
        view(host.data(), host.size(), memory, port.precision) {
    if (memory == v1::Memory::host) return;
    CUDA_CHECK(cudaMalloc, &view.data, host.bytes());
    on_gpu_ = {view.data, cudaFree};
    CUDA_CHECK(cudaMemcpy, view.data, host.data(), host.bytes(), cudaMemcpyDefault);
    CUDA_CHECK(cudaStreamSynchronize, nullptr);
  }

  Numbers numbers() const {
    if (on_gpu_) CUDA_CHECK(cudaMemcpy, host.data(), view.data, host.bytes(), cudaMemcpyDefault);
    return host.to_doubles();
  }

  Array host;
  v1::Output view;

 private:
  std::shared_ptr<void> on_gpu_;
};

/// An operation's arrays. Inputs that are not given are random.
struct Call {
  std::vector<Held> given, found;
  std::vector<v1::Input> inputs;
  std::vector<v1::Output> outputs;

  Call(const v1::Operation& operation, size_t batch, v1::Memory memory,
       const std::vector<Numbers>& numbers = {}) {
    for (const v1::Port& port : operation.inputs()) {
      const Numbers own = numbers.empty() ? uniform(port.size(batch)) : numbers[inputs.size()];
      inputs.emplace_back(given.emplace_back(port, batch, own, memory).view);
    }
    for (const v1::Port& port : operation.outputs())
      outputs.push_back(found.emplace_back(port, batch, Numbers(port.size(batch), 7), memory).view);
  }

  static std::vector<Numbers> numbers_of(const std::vector<Held>& arrays) {
    std::vector<Numbers> all(arrays.size());
    std::ranges::transform(arrays, all.begin(), &Held::numbers);
    return all;
  }
};

/// A stream of the caller's own.
struct CallersStream {
  CallersStream() { CUDA_CHECK(cudaStreamCreateWithFlags, &handle, cudaStreamNonBlocking); }
  ~CallersStream() { cudaStreamDestroy(handle); }

  void wait() const { CUDA_CHECK(cudaStreamSynchronize, handle); }

  /// In the strictest mode, in which any allocation or wait fails. Its replay waits.
  std::function<void()> capture(const std::function<void()>& queue) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    CUDA_CHECK(cudaStreamBeginCapture, handle, cudaStreamCaptureModeGlobal);
    queue();
    CUDA_CHECK(cudaStreamEndCapture, handle, &graph);
    const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);
    std::array<cudaGraphNode_t, 64> nodes{};
    size_t count = nodes.size();
    CUDA_CHECK(cudaGraphGetNodes, graph, nodes.data(), &count);
    for (cudaGraphNode_t node : std::span(nodes).first(count)) {
      cudaGraphNodeType type{};
      CUDA_CHECK(cudaGraphNodeGetType, node, &type);
      if (type != cudaGraphNodeTypeKernel) throw Error("The graph has more than kernels.");
    }
    CUDA_CHECK(cudaGraphInstantiate, &ready, graph, 0);
    return [this, kept = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      CUDA_CHECK(cudaGraphLaunch, kept.get(), handle);
      wait();
    };
  }

  cudaStream_t handle = nullptr;
};

/// What an operation cannot do without.
v1::OperationOptions options_for(const KernelEntry& entry, const Signature& signature) {
  v1::OperationOptions options{.seed = 5};
  if (signature.has_series() || signature.repeats) options.samples = 3;
  if (!entry.number_name.empty()) {
    const std::map<std::string, double> whole{
        {"length", entry.name == "extend" ? 70 : 20}, {"factor", 2}, {"radius", 2}};
    const auto found = whole.find(entry.number_name);
    options.parameters = {{entry.number_name, found == whole.end() ? 0.02 : found->second}};
  }
  if (entry.item_axes > 0) options.shape = signature.inputs[0].shape;
  if (entry.family == Family::stage) {
    sensor::Raster raster =
        std::ranges::find(sensor::specimens(), entry.name, &sensor::Specimen::name)->input;
    raster.width = 18;
    raster.height = 12;
    options.shape = raster.shape();
  }
  return options;
}

/// Has `perform` fill each operation's outputs, and compares them with the command's.
void check_against_eval(Device device, v1::Memory memory,
                        const std::function<void(v1::Operation&, const Call&)>& perform) {
  constexpr size_t batch = 5;
  const ScratchFolder folder;
  const v1::Robot robot("ur5", {.payload = 1.5, .gravity = {{0, 1, -9}}, .scene = "table"});
  const Robot own = load_robot("ur5", {.visuals = false});
  const v1::Context context = context_on(device);
  REQUIRE(v1::operation_names().size() == registry().size() - 2);
  for (const std::string& name : v1::operation_names()) {
    CAPTURE(name);
    const KernelEntry& entry = find_kernel(name);
    const Signature signature = entry.signature({own.tree, own.tool});
    v1::OperationOptions options = options_for(entry, signature);
    options.memory = memory;
    v1::Operation operation = context.prepare(robot, name, options);

    std::vector<Numbers> numbers;
    NamedArrays file;
    for (const Port& port : signature.inputs) {
      const v1::Port& shown = operation.inputs()[numbers.size()];
      numbers.push_back(port.draw ? port.draw(batch, 1)
                                  : uniform(shown.size(batch), port.low, port.high));
      file[shown.name] = Held(shown, batch, numbers.back(), v1::Memory::host).host;
    }
    for (const auto& [key, values] : options.parameters) file[key] = Array({}, values);
    write_npz(folder / "in.npz", file);
    // The devices may name different pairs that touch, and different points of parallel faces.
    const std::string judge(to_string(entry.needs_world ? device : Device::cpu));
    succeed({"eval",
             "ur5",
             name,
             "--in",
             folder / "in.npz",
             "-o",
             folder / "out.npz",
             "--device",
             judge,
             "--payload",
             "1.5",
             "--gravity",
             "0,1,-9",
             "--scene",
             "table",
             "--samples",
             "3",
             "--seed",
             "5",
             "--precision",
             name == "cast" ? "f32" : "f64"});

    const Call call(operation, batch, memory, numbers);
    perform(operation, call);
    const NpzReader wanted(folder / "out.npz");
    for (size_t i = 0; const v1::Port& port : operation.outputs()) {
      CAPTURE(port.name);
      const Numbers found = call.found[i++].numbers();
      if (port.name == "collides") continue;  // The file has booleans, and `pair` says the same.
      const Array array = wanted.numbers_or_bytes(port.name);
      CHECK(array.size() == port.size(batch));
      if (entry.family != Family::stage) CHECK(array.shape() == port.shape(batch));
      const double tolerance = entry.tolerance(
          {.precision = entry.family == Family::stage ? Precision::f32 : Precision::f64});
      CHECK(relative_error(found, array.to_doubles()) <= (device == Device::cpu ? 0 : tolerance));
    }
    if (wanted.has("part_names")) CHECK(operation.part_names() == wanted.texts("part_names"));
  }
}

DEVICE_TEST("The library runs every operation on host arrays as eval does") {
  check_against_eval(device, v1::Memory::host, [](v1::Operation& operation, const Call& call) {
    operation.run(call.inputs, call.outputs);
  });
}

TEST_CASE("The library's every operation can be captured at its first launch", "[gpu]") {
  available(Device::cuda);
  const CallersStream stream;
  check_against_eval(Device::cuda, v1::Memory::device, [&](v1::Operation& it, const Call& call) {
    const auto replay =
        stream.capture([&] { it.launch(call.inputs, call.outputs, stream.handle); });
    replay();
    replay();
  });
}

TEST_CASE("The library's graphs outlast larger launches, on any stream", "[gpu]") {
  const std::string name =
      GENERATE("inverse-dynamics-hessian", "forward-dynamics-gradient", "reduce-max");
  const v1::Robot robot("ur5");
  v1::Operation operation = context_on(available(Device::cuda))
                                .prepare(robot, name, {.memory = v1::Memory::device, .batch = 4});
  v1::Operation reference = v1::Context().prepare(robot, name);
  const auto check = [&](const Call& call, size_t batch) {
    const Call wanted(reference, batch, v1::Memory::host, Call::numbers_of(call.given));
    reference.run(wanted.inputs, wanted.outputs);
    for (size_t i = 0; i < call.found.size(); ++i)
      CHECK(relative_error(call.found[i].numbers(), wanted.found[i].numbers()) < 1e-9);
  };
  CAPTURE(name);
  const CallersStream stream;
  const Call small(operation, 3, v1::Memory::device);
  const auto replay =
      stream.capture([&] { operation.launch(small.inputs, small.outputs, stream.handle); });

  // A Hessian's scratch holds a part of this batch.
  constexpr size_t many = 5003;
  for (cudaStream_t other : {stream.handle, cudaStream_t{}, cudaStreamPerThread}) {
    const Call large(operation, many, v1::Memory::device);
    operation.launch(large.inputs, large.outputs, other);
    CUDA_CHECK(cudaStreamSynchronize, other);
    check(large, many);
  }
  replay();
  check(small, 3);
}

DEVICE_TEST("The library's contexts work side by side from two threads") {
  const v1::Robot robot("ur5", {.scene = "table"});
  const std::vector<std::string> names{"forward-dynamics", "inverse-dynamics-hessian",
                                       "collision-cost", "reduce-min"};
  const std::array states{uniform(6 * 40), uniform(6 * 40)};
  const auto work = [&](size_t which, int rounds) {
    const v1::Context context = context_on(device);
    const v1::Memory memory = device == Device::cuda ? v1::Memory::device : v1::Memory::host;
    std::vector<std::vector<Numbers>> results;
    for (const std::string& name : names) {
      v1::Operation operation = context.prepare(robot, name, {.memory = memory});
      const Call call(operation, states[which].size() / operation.inputs()[0].size(1), memory,
                      std::vector(3, states[which]));
      if (device == Device::cuda) {
        const CallersStream stream;
        for (int i = 0; i < rounds; ++i) operation.launch(call.inputs, call.outputs, stream.handle);
        stream.wait();
      } else {
        for (int i = 0; i < rounds; ++i) operation.run(call.inputs, call.outputs);
      }
      results.push_back(Call::numbers_of(call.found));
    }
    return results;
  };
  auto first = std::async(std::launch::async, work, 0, 100);
  auto second = std::async(std::launch::async, work, 1, 100);
  const std::array together{first.get(), second.get()};
  CHECK((together[0] == work(0, 1) && together[1] == work(1, 1) && together[0] != together[1]));
}

TEST_CASE("The library on one thread does not spoil a capture on another", "[gpu]") {
  const v1::Context context = context_on(available(Device::cuda));
  const v1::Robot robot("pendulum");
  v1::Operation operation = context.prepare(robot, "abs", {.memory = v1::Memory::device});
  const Call call(operation, 2, v1::Memory::device, {{-1, 2}});
  const CallersStream stream;
  Numbers least(1);
  stream.capture([&] {
    std::async(std::launch::async, [&] {
      context.prepare(robot, "reduce-min").run({Numbers{4, 3}}, {least});
    }).get();
    operation.launch(call.inputs, call.outputs, stream.handle);
  })();
  CHECK(least[0] == 3);
  CHECK(call.found[0].numbers() == Numbers{1, 2});
}

TEST_CASE("The library refuses memory of the wrong kind, whatever it is called", "[gpu]") {
  const v1::Context context = context_on(available(Device::cuda));
  const v1::Robot robot("ur5");
  v1::Operation on_host = context.prepare(robot, "gravity");
  v1::Operation on_gpu = context.prepare(robot, "gravity", {.memory = v1::Memory::device});
  const Call call(on_gpu, 1, v1::Memory::device);
  Numbers q(6), tau(6);
  CHECK_THROWS_WITH(on_gpu.launch({q}, {tau}, nullptr), says("on the device") && says("(1, 6)"));
  CHECK_THROWS_WITH(on_gpu.launch({v1::on_device(q.data(), 6)}, {call.outputs[0]}, nullptr),
                    says("ordinary host memory") && says("(B, 6)"));
  CHECK_THROWS_WITH(on_host.run({q}, {{static_cast<double*>(call.outputs[0].data), 6}}),
                    says("a GPU's memory"));
  CHECK_THROWS_WITH(on_gpu.run({q}, {tau}), says("Call `launch`"));
  CHECK_THROWS_WITH(v1::Context({.device = v1::Device::cuda, .gpu = 99}), says("no GPU 99"));
  on_gpu.launch(call.inputs, call.outputs, nullptr);
  on_host.run({call.given[0].numbers()}, {tau});
  CHECK(call.found[0].numbers() == tau);
}

TEST_CASE("The library takes a workspace's settings") {
  const ScratchFolder folder;
  const std::string path = fixture("workspaces/version1/everything.kinescope");
  const v1::Robot robot(path);
  NamedArrays file;
  file["q"] = Array({1, robot.position_count()}, robot.home());
  write_npz(folder / "in.npz", file);
  succeed({"eval", path, "gravity", "--in", folder / "in.npz", "-o", folder / "out.npz"});
  Numbers tau(robot.velocity_count());
  v1::Context().prepare(robot, "gravity").run({robot.home()}, {tau});
  CHECK(tau == NpzReader(folder / "out.npz").numbers("tau").to_doubles());
  v1::Context()
      .prepare(v1::Robot(path, {.gravity = {{0, 0, 0}}}), "gravity")
      .run({robot.home()}, {tau});
  CHECK(tau == Numbers(tau.size()));
}

TEST_CASE("The library describes a robot") {
  const v1::Robot robot("ur5", {.floating = true, .tool = "wrist_1_link"});
  CHECK(robot.position_count() == 13);
  CHECK(robot.velocity_count() == 12);
  CHECK(robot.home().size() == 13);
  CHECK(robot.tool() == "wrist_1_link");
  CHECK(robot.joints()[0].type == "floating");
  const v1::Joint elbow = robot.joints()[3];
  CHECK(elbow.name == "elbow_joint");
  CHECK((elbow.position_index == 9 && elbow.velocity_index == 8 && elbow.position_count == 1));
  CHECK(robot.limits()[8].effort == 150);
  CHECK(std::isinf(robot.limits()[0].upper));

  CHECK_THROWS_AS(v1::Robot("no-such-robot"), v1::Error);
  CHECK_THROWS_WITH(v1::Robot("ur5", {.payload = -1}), says("payload"));
  CHECK_THROWS_WITH(v1::Robot("ur5", {.tool = "hand"}), says("wrist_1_link"));
}

TEST_CASE("The library takes wrenches, frames, layouts and precisions") {
  const v1::Robot robot("ur5");
  const v1::Context context;
  const Numbers q = uniform(12), wrench = uniform(12);
  Numbers free(12), pushed(12), jacobian(72);
  context.prepare(robot, "gravity").run({q}, {free});
  context.prepare(robot, "gravity", {.frame = "wrist_2_link", .wrench = v1::Wrench::at_frame})
      .run({q, wrench}, {pushed});
  context.prepare(robot, "jacobian", {.frame = "wrist_2_link"}).run({q}, {jacobian});
  for (size_t i = 0; i < 72; ++i) pushed[i / 36 * 6 + i % 6] += jacobian[i] * wrench[i / 6];
  CHECK(relative_error(pushed, free) < 1e-12);

  v1::Operation line = context.prepare(
      robot, "cubic-trajectory",
      {.precision = v1::Precision::f32, .layout = v1::Layout::batch_last, .samples = 3});
  CHECK(line.inputs()[0].shape(2) == Shape{6, 2});
  CHECK(line.outputs()[0].shape(2) == Shape{6, 2, 3});
  std::vector<float> start(12), goal(12), path(36), v(36), a(36);
  std::iota(goal.begin(), goal.end(), 0);
  line.run({start, goal, std::array{1.0F, 2.0F}}, {path, v, a});
  for (size_t i = 0; i < 12; ++i) CHECK(path[3 * i + 1] == goal[i] / 2);

  Numbers potential(1), gradient(3);
  context
      .prepare(robot, "attractive-potential",
               {.parameters = {{"goal", {1, 2, 2}}, {"attraction", 2}}})
      .run({Numbers(3)}, {potential, gradient});
  CHECK(potential[0] == 9);
}

TEST_CASE("The library gives each picture fresh noise") {
  v1::Operation noise =
      v1::Context().prepare(v1::Robot("pendulum"), "constant-noise", {.shape = {8, 8, 3}});
  const std::vector<std::uint8_t> grey(192, 128);
  std::vector<std::uint8_t> first(noise.outputs()[0].size(1)), second = first;
  noise.run({grey}, {first});
  noise.run({grey}, {second});
  CHECK(first != second);
}

TEST_CASE("The library refuses wrong arrays with the shape that it needs") {
  v1::Operation it = v1::Context().prepare(v1::Robot("ur5"), "jacobian-rate");
  Numbers q(12), v(12), rate(72, 7), none;
  CHECK_THROWS_AS(it.run({q}, {rate}), v1::Error);
  CHECK_THROWS_WITH(it.run({q}, {rate}), says("'q' (B, 6), 'v' (B, 6)"));
  CHECK_THROWS_WITH(it.run({Numbers(7), v}, {rate}), says("'q' has 7") && says("(B, 6)"));
  CHECK_THROWS_WITH(it.run({q, Numbers(6)}, {rate}), says("'v' has 6") && says("(2, 6)"));
  CHECK_THROWS_WITH(it.run({q, v}, {none}), says("'dJ'") && says("(2, 6, 6)"));
  CHECK_THROWS_WITH(it.run({q, std::vector<float>(12)}, {rate}), says("f32") && says("(2, 6)"));
  CHECK_THROWS_WITH(it.run({v1::on_device(q.data(), 12), v}, {rate}), says("on the host"));
  CHECK_THROWS_WITH(it.run({{static_cast<double*>(nullptr), 12}, v}, {rate}), says("null"));
  CHECK_THROWS_WITH(it.run({q, std::span(rate).last(12)}, {rate}), says("overlaps 'v'"));
  CHECK_THROWS_WITH(it.launch({q, v}, {rate}, nullptr), says("Call `run`"));
  it.run({none, none}, {none});
  CHECK(rate == Numbers(72, 7));
  it.run({q, q}, {rate});
  CHECK(rate == Numbers(72, 0));
}

TEST_CASE("The library refuses options that an operation lacks or would pass over") {
  const v1::Robot robot("pendulum");
  const auto check = [&](const char* name, const v1::OperationOptions& options, const char* words) {
    CHECK_THROWS_WITH(v1::Context().prepare(robot, name, options), says(words));
  };
  check("torques", {}, "inverse-dynamics");
  check("camera", {}, "kinescope sense");
  check("step", {}, "needs 'dt'");
  check("step", {.parameters = {{"dt", -1}}}, "positive");
  check("step", {.parameters = {{"dt", {1, 2}}}}, "one number");
  check("step", {.parameters = {{"dt", 1}, {"dt", 2}}}, "twice");
  check("collision-cost", {.parameters = {{"margins", 1}}}, "It takes margin");
  check("potential-field", {.parameters = {{"obstacles", {1, 2}}}}, "three finite");
  check("rollout", {.parameters = {{"dt", 0.01}}}, "`samples`");
  check("pose", {.samples = 3}, "no `samples`");
  check("pose", {.wrench = v1::Wrench::at_frame}, "no wrench");
  check("pose", {.shape = {9}}, "(9,)");
  check("pose", {.precision = v1::Precision::u8}, "f64");
  check("pose", {.memory = v1::Memory::device}, "Device::cuda");
  check("abs", {.layout = v1::Layout::batch_last}, "batch-first");
  check("abs", {.output_precision = v1::Precision::f32}, "output_precision");
  check("pad", {}, "`shape`");
  check("grayscale", {.shape = {4, 4, 5}}, "channels");
  check("grayscale", {.shape = {0, 0, 3}}, "pixels");
  if (v1::gpu_count() == 0)
    CHECK_THROWS_WITH(context_on(Device::cuda), says("CUDA cannot be used"));
}

DEVICE_TEST("Live operations follow a changed robot, and give what new ones would") {
  constexpr size_t batch = 5;
  // Both offsets are as long, so that inverse kinematics takes the same way.
  const v1::Robot first("ur5", {.scene = "table", .tool_offset = {{0.1, 0, 0}}});
  const v1::Robot changed =
      first.with({.payload = 2,
                  .gravity = {{0, 1, -9}},
                  .scene = "cage",
                  .base = {{0.1, 0, 0.05, 0, 0, 0.3}},
                  .tool_offset = {{0, 0, 0.1, 0.3, 0.2, 0.1}},
                  .payload_centre = {{0, 0.01, 0.02}},
                  .inertials = {{"forearm_link",
                                 {3, {0.01, 0, 0.2}, {0.06, 0.001, 0.002, 0.05, 0.003, 0.02}}}},
                  .rotor_inertias = {{"elbow_joint", 0.1}}});
  const Robot own = load_robot("ur5", {.visuals = false});
  const v1::Context context = context_on(device);
  const v1::Memory memory = device == Device::cuda ? v1::Memory::device : v1::Memory::host;
  for (const KernelEntry& entry : registry()) {
    if (entry.family != Family::robot) continue;
    CAPTURE(entry.name);
    const Signature signature = entry.signature({own.tree, own.tool});
    v1::OperationOptions options = options_for(entry, signature);
    options.memory = memory;
    options.live = true;
    std::vector<Numbers> numbers;
    const auto results = [&](v1::Operation& operation) {
      for (const Port& port : signature.inputs | std::views::drop(numbers.size())) {
        const size_t size = operation.inputs()[numbers.size()].size(batch);
        numbers.push_back(port.draw ? port.draw(batch, 1) : uniform(size, port.low, port.high));
      }
      const Call call(operation, batch, memory, numbers);
      device == Device::cpu ? operation.run(call.inputs, call.outputs)
                            : operation.launch(call.inputs, call.outputs, nullptr);
      return Call::numbers_of(call.found);
    };
    v1::Operation follower = context.prepare(first, entry.name, options);
    results(follower);
    follower.follow(changed);
    v1::Operation fresh = context.prepare(changed, entry.name, options);
    CHECK((results(follower) == results(fresh)));
    CHECK(follower.part_names() == fresh.part_names());
  }
}

TEST_CASE("A followed payload, tool offset and inertia act as statics says") {
  const v1::Robot first("pendulum", {.tool_offset = v1::Origin{}});
  const v1::Context cpu;
  v1::Operation gravity = cpu.prepare(first, "gravity", {.live = true});
  v1::Operation jacobian = cpu.prepare(first, "jacobian", {.live = true});
  v1::Operation mass = cpu.prepare(first, "mass-matrix", {.live = true});
  const Numbers q{0.7};
  Numbers bare(1), loaded(1), column(6), inertia(1);
  gravity.run({q}, {bare});

  const v1::Robot changed = first.with({.payload = 2, .tool_offset = {{0.1, 0.2, 0.3}}});
  for (v1::Operation* each : {&gravity, &jacobian}) each->follow(changed);
  gravity.run({q}, {loaded});
  jacobian.run({q}, {column});
  CHECK(std::abs(column[2]) > 0.1);
  CHECK(std::abs(loaded[0] - bare[0] - 2 * 9.81 * column[2]) < 1e-12);

  v1::RobotOptions spun{.rotor_inertias = {{first.joints()[0].name, 0.5}}};
  for (const std::string& link : first.links()) spun.inertials[link] = {};
  spun.inertials[first.links()[1]] = {1, {}, {2, 0, 0, 2, 0, 2}};
  mass.follow(first.with(spun));
  mass.run({q}, {inertia});
  CHECK(inertia[0] == 2.5);
}

TEST_CASE("An operation refuses to follow what it has compiled in") {
  const v1::Robot arm("ur5");
  const v1::Context cpu;
  CHECK_THROWS_WITH(cpu.prepare(arm, "gravity").follow(arm), says("the option `live`"));
  CHECK_THROWS_WITH(cpu.prepare(arm, "abs", {.live = true}), says("no robot to follow"));
  v1::Operation pose = cpu.prepare(arm, "pose", {.live = true});
  CHECK_THROWS_WITH(pose.follow(v1::Robot("ur10")), says("its own robot"));
  CHECK_THROWS_WITH(pose.follow(arm.with({.tool = "forearm_link"})), says("Prepare again"));
  CHECK_THROWS_WITH(pose.follow(arm.with({.tool_offset = {{0, 0, 1}}})), says("Prepare again"));
  CHECK_THROWS_WITH(arm.with({.floating = true}), says("Load another"));
  CHECK_THROWS_WITH(arm.with({.base = {{NAN}}}), says("finite"));
  CHECK_THROWS_WITH(arm.with({.inertials = {{"forearm_link", {-1}}}}), says("forearm_link's mass"));
  CHECK_THROWS_WITH(arm.with({.rotor_inertias = {{"knee", 1}}}), says("'knee'"));
}

}  // namespace
}  // namespace kinescope::test
