#include "engine/generate/header.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <random>

#include "engine/generate/literals.hpp"
#include "engine/io/files.hpp"
#include "engine/io/npz.hpp"
#include "engine/io/process.hpp"
#include "engine/io/text.hpp"
#include "engine/robot/load_robot.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/files.hpp"
#include "tests/support/user.hpp"

namespace kinescope::test {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// Requires that it succeeds with no complaint, and gives what it prints.
std::string output_of(const Words& command) {
  Process process(command, Process::Output::received);
  std::string printed;
  while (const auto line = process.receive('\n')) printed += *line + '\n';
  const bool has_succeeded = process.wait();
  REQUIRE_THAT(process.complaints(), Catch::Matchers::Equals(""));
  REQUIRE(has_succeeded);
  return printed;
}

Words compiler_for(Device device) {
  if (!std::filesystem::exists(NVCC)) SKIP("The compilers are not on this machine.");
  if (device == Device::cpu) {
    return {HOST_COMPILER, "-std=c++17", "-Wall", "-Wextra", "-Wshadow", "-x", "c++"};
  }
  return {NVCC, "-std=c++17", "-arch=native", "-ccbin", HOST_COMPILER, "-x", "cu"};
}

/// A header, and the options that it shares with `eval`.
struct Case {
  std::string space;
  Words robot;
  Words operations;
  Precision precision = Precision::f32;
};

/// Builds the runner around some headers, which another unit of the program includes too.
class Program {
 public:
  Program(const std::vector<Case>& cases, Device device) : device_(device) {
    std::string includes;
    std::string listed;
    for (const auto& [space, robot, operations, precision] : cases) {
      succeed(Words{"generate"} + robot + operations +
              Words{"--namespace", space, "--precision", std::string(to_string(precision)), "-o",
                    folder_ / (space + ".cuh")});
      includes += formatted("#include \"{}.cuh\"\n", space);
      for (const std::string& name : operations)
        listed += formatted(" X({}, {})", space, generate::function_name(name));
    }
    folder_.write("listed.hpp",
                  formatted("{0}#define FUNCTIONS(X){1}\n#define DEVICE_FUNCTIONS(X){1}\n"
                            "#define LAUNCHERS(X){1}\n",
                            includes, listed));
    const std::string other = folder_.write(
        "other.cu", formatted("#include \"{0}.cuh\"\nauto* other = {0}::{1};\n", cases[0].space,
                              generate::function_name(cases[0].operations[0])));
    output_of(compiler_for(device) +
              Words{RUNNER, other, "-I", folder_.path(), "-o", folder_ / "runner"});
  }

  /// Traced functions give the bits of the app's CPU, and others its verdicts.
  void check(const Case& one, const std::string& operation, const std::string& how) const {
    CAPTURE(one.space, operation, how);
    const KernelEntry& entry = find_kernel(operation);
    const bool floats = std::ranges::count(one.robot, "--floating") > 0;
    const Robot robot = load_robot(one.robot[0], {.floating = floats, .visuals = false});
    const Signature signature = entry.signature({robot.tree, robot.tool});
    const NamedArrays inputs = inputs_for(signature, one.precision);
    write_npz(folder_ / "in.npz", inputs);
    succeed(Words{"eval"} + one.robot +
            Words{operation, "--samples", "10", "--device", "cpu", "--in", folder_ / "in.npz", "-o",
                  folder_ / "out.npz"});
    const NpzReader wanted(folder_ / "out.npz");

    const NamedArrays outputs = run(one, signature, inputs, how);
    const bool is_exact = !entry.needs_world && how != "launcher";
    for (const Port& port : signature.outputs) {
      CAPTURE(port.name);
      const std::vector<double> values = outputs.at(port.name).to_doubles();
      const std::vector<double> reference = wanted.numbers(port.name).to_doubles();
      if (is_exact || port.name == "collides") {
        CHECK(relative_error(values, reference) == 0);
      } else if (port.singular_share < 0.1) {
        CHECK(relative_error(values, reference) < entry.tolerance({.precision = one.precision}));
      }
      if (port.name != "collides") continue;
      CHECK(std::ranges::count(values, 0) > 0);
      CHECK(std::ranges::count(values, 1) > 0);
    }
  }

  void check_all(const std::vector<Case>& cases) const {
    for (const Case& one : cases) {
      for (const std::string& operation : one.operations) {
        for (const std::string& how :
             device_ == Device::cpu ? Words{"host"} : Words{"device", "launcher"})
          check(one, operation, how);
      }
    }
  }

 private:
  static constexpr size_t count = 68;

  static std::vector<size_t> batch_shape(const Port& port) {
    std::vector<size_t> shape = port.shape;
    shape.insert(shape.begin(), count);
    return shape;
  }

  static NamedArrays inputs_for(const Signature& signature, Precision precision) {
    NamedArrays inputs;
    for (unsigned seed = 1; const Port& port : signature.inputs) {
      std::mt19937 random(++seed);
      std::vector<double> values(count * port.width());
      for (double& value : values)
        value = std::uniform_real_distribution(port.low, port.high)(random);
      if (port.draw) values = port.draw(count, seed);
      inputs[port.name] = Array(batch_shape(port), values).converted_to(precision);
    }
    return inputs;
  }

  NamedArrays run(const Case& one, const Signature& signature, const NamedArrays& inputs,
                  const std::string& how) const {
    std::string bytes;
    Words widths;
    for (const Port& port : signature.inputs) {
      const Array& array = inputs.at(port.name);
      bytes.append(reinterpret_cast<const char*>(array.data()), array.bytes());
      widths.push_back(std::to_string(port.width()));
    }
    size_t first = bytes.size();
    for (const Port& port : signature.outputs) {
      bytes.append(count * port.width() * size_of(one.precision), '\xff');
      widths.push_back(std::to_string(port.width()));
    }
    const std::string file = folder_.write("arrays", bytes);
    output_of(Words{folder_ / "runner", how,
                    one.space + "::" + generate::function_name(signature.name),
                    std::to_string(count), file} +
              widths);
    bytes = read_file(file);
    NamedArrays outputs;
    for (const Port& port : signature.outputs) {
      const Array& array = outputs[port.name] = Array(batch_shape(port), one.precision);
      std::memcpy(array.data(), &bytes[first], array.bytes());
      first += array.bytes();
    }
    return outputs;
  }

  Device device_;
  ScratchFolder folder_;
};

DEVICE_TEST("Generated headers give eval's results, side by side in one program") {
  const std::vector<Case> cases{
      {"arm",
       {"ur5", "--payload", "2", "--gravity", "1,0,-3", "--frame", "wrist_3_link", "--scene",
        "table"},
       {"inverse-dynamics", "pose", "forward-dynamics-gradient", "inverse-kinematics", "collision",
        "collision-verdict"}},
      {"adrift", {"bolt", "--floating", "--dt", "0.004"}, {"step"}, Precision::f64},
      {"rover",
       {"rover", "--scene", "cage"},
       {"inverse-dynamics-hessian", "state-cost", "collision-cost"},
       Precision::f64},
      {"swing",
       {"pendulum", "--dt", "0.01"},
       {"rollout", "step-hessian", "position-barrier"},
       Precision::f64}};
  Program(cases, device).check_all(cases);
}

TEST_CASE("Every kernel either goes in a header that compiles, or is refused by name") {
  const ScratchFolder folder;
  const Words command{"generate",    "ur5", "--precision",     "f16",
                      "--fast-math", "-o",  folder / "all.cuh"};
  Words portable;
  for (const KernelEntry& entry : registry()) {
    const std::string why = why_not_portable(entry);
    if (why.empty()) portable.push_back(entry.name);
    if (why.empty() || entry.family != Family::robot) continue;
    CHECK_THAT(refusal(command + Words{entry.name}),
               says(entry.name + " cannot go in a header. " + why));
  }
  CHECK(portable.size() == 44);
  CHECK_THAT(refusal(command + Words{"lidar"}), says("does not depend on the robot"));
  CHECK_THAT(refusal(command + Words{"step"}), says("Give --dt S"));
  CHECK_FALSE(exists(folder.path() / "all.cuh"));
  succeed(command + portable + Words{"--dt", "0.01"});
  const std::string unit = folder.write("unit.cpp", "#include \"all.cuh\"\n");
  output_of(compiler_for(Device::cpu) + Words{"-fsyntax-only", unit});
}

TEST_CASE("Names in a header stay text") {
  const ScratchFolder folder;
  const std::string robot = folder.write("odd.urdf", R"(<robot name="class"><link name="*/ #error"/>
    <link name="b??/"/><joint name="é&#10;#error &quot;??/&#x202e;\" type="continuous">
    <parent link="*/ #error"/><child link="b??/"/></joint></robot>)");
  const auto report = run_json({"generate", robot, "-o", folder / "odd.cuh"});
  CHECK(report["namespace"] == "robot_class");
  CHECK(report["operations"] == Words{"pose", "jacobian"});
  const std::string unit = folder.write("unit.cpp", R"(#include <cstdio>
#include "odd.cuh"
int main() { std::printf("%s|%s\n", robot_class::joint_names[0], robot_class::link_names[1]); })");
  output_of(compiler_for(Device::cpu) + Words{unit, "-o", folder / "names"});
  CHECK(output_of({folder / "names"}) == "é\n#error \"?\?/\xe2\x80\xae\\|b?\?/\n");

  CHECK(generate::string_literal("\xff\xc3") == R"("\377\303")");
  CHECK(generate::namespace_for("6-Axis  Arm_") == "robot_6_axis_arm");
  CHECK(generate::namespace_for("机器人") == "robot");
  for (const char* name : {"int", "a b", "a:b", "::a", "9a", "a;//"}) {
    CHECK_THAT(refusal({"generate", robot, "--namespace", name, "-o", folder / "odd.cuh"}),
               says("cannot be a namespace"));
  }
  CHECK_THAT(refusal({"generate", robot, "gravity", "-o", folder / "odd.cuh"}),
             says("needs masses"));
  CHECK_THAT(refusal({"generate", robot, "-o", robot}), says("odd.urdf"));
}

TEST_CASE("A header's launchers take stored tunings for their sizes, and defaults for the rest") {
  const ScratchFolder folder;
  const Workspace workspace = User("pendulum").bench.workspace;
  HeaderOptions options{.operations = {"gravity", "pose"}, .config = {.device = Device::cuda}};
  options.config.stored_tuning = [](const KernelEntry& entry, const Subject&,
                                    const KernelConfig& config) {
    const bool is_tuned = entry.name == "gravity" && config.batch == 1 << 20;
    return is_tuned ? std::optional(Tuning{.block_x = 192, .registers = 40}) : std::nullopt;
  };
  CHECK(write_header(folder / "a.cuh", workspace, options).tuned == Words{"gravity"});
  const std::string text = read_file(folder / "a.cuh");
  CHECK_THAT(text, says("tuned from 262144 items: block_x=192"));
  CHECK_THAT(text,
             says("if (count >= 262144)") && says("Crew::thread, 192,") && says("__maxnreg__(40)"));
  options.config.device = Device::cpu;
  CHECK(write_header(folder / "a.cuh", workspace, options).tuned.empty());
}

TEST_CASE("The Kernels tab writes the command's header") {
  const ScratchFolder folder;
  User user("pendulum");
  user.bench.lab.experiment.entry = &find_kernel("step");
  user.click("Kernels");
  user.click("Generate header…");
  user.click("position");
  user.set("Time step", "0.02");
  user.click("File name");
  user.enter(folder / "window");
  Words operations;
  for (const KernelEntry& entry : registry()) {
    if (entry.name == "position" || entry.name == "step" ||
        std::ranges::count(usual_operations(), entry.name) > 0)
      operations.push_back(entry.name);
  }
  succeed(Words{"generate", "pendulum", "--dt", "0.02", "--device", "cpu", "-o",
                folder / "command.cuh"} +
          operations);
  CHECK((read_file(folder / "window.cuh") == read_file(folder / "command.cuh")));
}

TEST_CASE("A Hessian's source has both its launches") {
  const Robot robot = load_robot("pendulum", {.visuals = false});
  const KernelEntry& entry = find_kernel("inverse-dynamics-hessian");
  KernelConfig config{.device = Device::cuda};
  config.tuning = entry.default_tuning({robot.tree}, config);
  CHECK_THAT(entry.cuda_source({robot.tree}, config).source,
             says("void inverse_dynamics_hessian_terms_kernel") && says("block.each("));
}

// tests/outside/header.cmake builds it first.
TEST_CASE("The header example prints eval's results", "[.header-example]") {
  REQUIRE(std::filesystem::exists(EXAMPLE "/lean-gpu"));
  constexpr size_t poses = 8;
  constexpr size_t joints = 8;
  std::vector<double> q(poses * joints), v = q, a = q;
  for (size_t i = 0; i < poses; ++i) {
    std::ranges::copy(std::array{0.0, 0.25 * i, 0.0, -1.5, 0.0, 1.5}, &q[i * joints]);
    a[i * joints + 1] = -2.5 * i;
  }
  const ScratchFolder folder;
  NamedArrays inputs;
  for (const auto& [name, values] : {std::pair("q", q), std::pair("v", v), std::pair("a", a)})
    inputs[name] = Array({poses, joints}, values);
  const auto eval = [&](const char* operation, const char* output) {
    write_npz(folder / "in.npz", inputs);
    succeed({"eval", "panda", operation, "--scene", "table", "--in", folder / "in.npz", "-o",
             folder / "out.npz"});
    return NpzReader(folder / "out.npz").numbers(output).to_doubles();
  };
  const std::vector<double> tau = eval("inverse-dynamics", "tau");
  const std::vector<double> collides = eval("collision-verdict", "collides");
  CHECK(collides.front() != collides.back());

  for (const std::string program : {EXAMPLE "/lean-cpu", EXAMPLE "/lean-gpu"}) {
    if (program.ends_with("gpu") && !cuda_info().usable()) continue;
    const std::string printed = output_of({program});
    const std::vector<std::string_view> lines = split(printed, "\n");
    REQUIRE(lines.size() == poses);
    for (size_t i = 0; i < poses; ++i) {
      const std::vector<std::string_view> words = split(lines[i]);
      for (size_t k = 0; k < joints; ++k)
        CHECK(std::abs(parse_number(words.at(3 + k)).value() - tau[i * joints + k]) < 2e-4);
      CHECK((words.back() == "free") == (collides[i] == 0));
    }
  }
}

}  // namespace
}  // namespace kinescope::test
