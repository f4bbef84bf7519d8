#include <nlohmann/json.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

#include "engine/collision/robot_shapes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/size_limit.hpp"
#include "engine/motion/trajectory_file.hpp"
#include "engine/motion/workspace_edits.hpp"
#include "engine/robot/coordinates.hpp"
#include "engine/robot/inertia_check.hpp"
#include "engine/robot/tool.hpp"
#include "engine/workspace/json_readers.hpp"
#include "engine/workspace/path_json.hpp"
#include "engine/workspace/reloading.hpp"
#include "engine/workspace/scene_json.hpp"
#include "engine/workspace/sensors_json.hpp"
#include "engine/workspace/solvers_json.hpp"
#include "engine/workspace/workspace_file.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;
using namespace json_readers;

/// No control and no option goes beyond it.
constexpr double largest = 1e6;

constexpr std::array routes{Route::joint, Route::cartesian};

bool is_stop(const LimitKind& kind) {
  return kind.member == &Limits::lower || kind.member == &Limits::upper;
}

void check_version(const JsonField& root) {
  const std::optional<JsonField> format = root.find("format");
  const std::optional<JsonField> version = root.find("version");
  if (!format || format->text() != workspace_format || !version) {
    throw Error(R"(it is not a workspace, which has "format": "{}" and a "version".)",
                workspace_format);
  }
  if (const size_t found = version->count(1, INT_MAX); found > workspace_version) {
    throw Error(
        "it is of format version {}, and this Kinescope reads up to version {}. Open it with a "
        "newer Kinescope.",
        found, workspace_version);
  }
}

void read_simulation(const JsonField& field, SimulationSetup& setup) {
  field.read(
      {{"drive", choice(setup.drive, std::array{Drive::passive, Drive::gravity, Drive::pd,
                                                Drive::computed_torque})},
       {"integrator", choice(setup.integrator, std::array{Integrator::euler, Integrator::rk4})},
       {"step", number(setup.step, 1e-9, 1e3)},
       {"stiffness", number(setup.stiffness, 0, largest)},
       {"damping", number(setup.damping, 0, largest)},
       {"limits", flag(setup.has_limits)},
       {"saturation", flag(setup.saturates)},
       {"losses", flag(setup.has_losses)},
       {"ground", flag(setup.has_ground)},
       {"count", into(setup.count, &JsonField::count, 1, largest_ensemble)},
       {"spreads", [&](const JsonField& spreads) {
          spreads.read({{"start", number(setup.spreads.start, 0, 100)},
                        {"payload", number(setup.spreads.payload, 0, largest)},
                        {"gain", number(setup.spreads.gain, 0, 10)}});
        }}});
}

void read_field(const JsonField& given, Field& field) {
  given.read({{"goal", into(field.goal, &JsonField::vector, largest)},
              {"attraction", number(field.attraction, 0, largest)},
              {"repulsion", number(field.repulsion, 0, largest)},
              {"influence", number(field.influence, 1e-6, largest)},
              {"points", [&](const JsonField& list) {
                 std::vector<glm::dvec3> points;
                 for (const JsonField& point : list.items())
                   points.push_back(point.vector(largest));
                 field.points = std::make_shared<std::vector<glm::dvec3>>(std::move(points));
               }}});
}

Inertial inertial_in(const JsonField& field) {
  field.require("mass moments");
  Inertial inertial;
  glm::dvec3 moments{0};
  glm::dvec3 products{0};
  field.read({{"mass", number(inertial.mass, 0, largest)},
              {"centre", into(inertial.centre, &JsonField::vector, largest)},
              {"moments", into(moments, &JsonField::vector, largest * largest)},
              {"products", into(products, &JsonField::vector, largest * largest)}});
  inertial.inertia = {{moments.x, products[0], products[1]},
                      {products[0], moments.y, products[2]},
                      {products[1], products[2], moments.z}};
  if (!is_possible(inertial.inertia))
    field.refuse(
        "no real body has that inertia. No principal moment may exceed the other two's sum.");
  return inertial;
}

JointLosses losses_in(const JsonField& field, const Joint& own) {
  JointLosses losses{own.damping, own.friction};
  field.read({{"damping", number(losses.damping, 0, largest)},
              {"friction", number(losses.friction, 0, largest)}});
  return losses;
}

ToolWrench wrench_in(const JsonField& field) {
  ToolWrench wrench;
  field.read({{"force", into(wrench.force, &JsonField::vector, largest)},
              {"moment", into(wrench.moment, &JsonField::vector, largest)}});
  return wrench;
}

Viewpoint camera_of(const JsonField& field) {
  Viewpoint camera;
  field.read({{"target", into(camera.target, &JsonField::vector, 1e12)},
              {"distance", number(camera.distance, 1e-6, 1e12)},
              {"azimuth", number(camera.azimuth, -largest, largest)},
              {"elevation", number(camera.elevation, -1.57, 1.57)}});
  return camera;
}

void read_view(const JsonField& field, View& view) {
  field.read({{"degrees", flag(view.degrees)},
              {"simulation", flag(view.shows_simulation)},
              {"camera", into(view.camera, camera_of)}});
}

class Reader {
 public:
  Reader(const fs::path& path, const JsonField& root, const LoadOptions& overrides)
      : folder_(fs::canonical(path).parent_path()),
        file_{.workspace = Workspace(load(root.find("robot"), overrides)),
              .path = fs::absolute(path).lexically_normal()} {
    read_all(root);
    if (has_changed_) {
      note(formatted(
          "The files of {} have changed since the workspace was saved, so check the motion.{}",
          robot().name, names_changed()));
    }
  }

  /// For that robot, in place of the one that `root` names.
  Reader(const JsonField& root, Robot other)
      : has_changed_(true), file_{Workspace(std::move(other))} {
    read_all(root);
    if (const std::string names = names_changed(); !names.empty())
      note(formatted("{} has changed.{}", robot().name, names));
  }

  const WorkspaceFile& file() const { return file_; }

 private:
  void read_all(const JsonField& root) {
    const auto part = [this](auto reader) { return std::bind_front(reader, this); };
    // It adds a link, which any other part may name.
    if (const std::optional<JsonField> setup = root.find("setup")) {
      if (const std::optional<JsonField> offset = setup->find("tool_offset"))
        read_tool_offset(*offset);
    }
    root.read(
        {{"format", skip},
         {"version", skip},
         {"robot", skip},
         {"move", part(&Reader::read_move)},  // Its group chooses a tool, so it is first.
         {"setup", part(&Reader::read_setup)},
         {"simulation",
          [&](const JsonField& field) { read_simulation(field, file_.workspace.simulation); }},
         {"scene", part(&Reader::read_objects)},
         {"sphere_count", into(file_.workspace.sphere_count, &JsonField::count, 1, most_spheres)},
         {"field", [&](const JsonField& field) { read_field(field, file_.workspace.field); }},
         {"sensors", part(&Reader::read_sensors)},
         {"control", into(file_.workspace.control, control_in)},
         {"smoothing", into(file_.workspace.smoothing, smoothing_in)},
         {"planning", into(file_.workspace.planning, planning_in, part(&Reader::link_of))},
         {"view", [&](const JsonField& field) { read_view(field, file_.view); }},
         {"autosave_of",
          [&](const JsonField& field) {
            file_.path = path_of(field);
            file_.is_unsaved = true;
          }},
         {"log", part(&Reader::read_log_path)}});
    set_link_inertials(file_.workspace, file_.workspace.setup.link_inertials);
    if (root.at("version").count(1, INT_MAX) > 4) return;
    // Up to version 4, these values were how a file left the choice to the optimiser.
    ControlSetup& control = file_.workspace.control;
    if (control.duration == 2) control.duration.reset();
    if (control.steps == 200U) control.steps.reset();
  }

  const Robot& robot() const { return *file_.workspace.robot; }

  fs::path path_of(const JsonField& field) const { return path_in(field, folder_); }

  Robot load(const std::optional<JsonField>& field, LoadOptions options) {
    if (!field) throw Error(R"(it has no "robot".)");
    std::optional<std::string> gallery_name;
    std::optional<std::string> digest;
    fs::path urdf;
    const auto path_unless_given = [this](fs::path& path) {
      return [&](const JsonField& saved) { path = path.empty() ? path_of(saved) : path; };
    };
    field->read({{"gallery", into(gallery_name, &JsonField::text)},
                 {"file", path_unless_given(urdf)},
                 {"floating", [&](const JsonField& saved) { options.floating |= saved.flag(); }},
                 {"srdf", path_unless_given(options.srdf)},
                 {"limits", path_unless_given(options.limits)},
                 {"package_paths",
                  [&](const JsonField& saved) {
                    for (const JsonField& item : saved.items()) {
                      if (std::ranges::count(options.package_paths, path_of(item)) == 0)
                        options.package_paths.push_back(path_of(item));
                    }
                  }},
                 {"arguments",
                  [&](const JsonField& saved) {
                    for (const auto& [name, value] : saved.members())
                      options.arguments.emplace(name, value.text());
                  }},
                 {"digest", into(digest, &JsonField::text)}});
    if (gallery_name.has_value() != urdf.empty())
      field->refuse(R"(give either "file" or "gallery".)");
    for (const fs::path& needed : {urdf, options.srdf, options.limits}) {
      if (std::error_code ignored; !needed.empty() && !fs::exists(needed, ignored)) {
        field->refuse(
            formatted("there is no file {}. Put it back, or correct the path.", needed.string()));
      }
    }
    Robot loaded = field->blame([&] {
      return gallery_name ? load_gallery_robot(*gallery_name, options) : load_robot(urdf, options);
    });
    has_changed_ = digest && *digest != loaded.source->digest;
    return loaded;
  }

  /// A name that the robot lacks is a mistake, unless the robot has changed.
  template <class Find>
  std::optional<int> look_up(const JsonField& field, const std::string& name, Find find) {
    if (!has_changed_) return field.blame([&] { return find(robot(), name); });
    try {
      return find(robot(), name);
    } catch (const Error&) {
      lost_.insert(name);
      return std::nullopt;
    }
  }

  /// For an object whose members are named after parts of the robot.
  template <class Find, class Read>
  void read_named(const JsonField& field, Find find, Read read) {
    for (const auto& [name, member] : field.members()) {
      if (const std::optional<int> index = look_up(member, name, find)) read(*index, member);
    }
  }

  static auto among(const std::vector<Coordinate>& all) {
    return [&all](const Robot& robot, const std::string& name) {
      const auto found = std::ranges::find(all, name, &Coordinate::name);
      if (found != all.end()) return found->index;
      throw Error("{} has no joint '{}'. Use: {}.", robot.name, name, join(all, &Coordinate::name));
    };
  }

  /// What it leaves out stays as in `q`.
  std::vector<double> pose_of(const JsonField& field, std::vector<double> q) {
    const Tree& tree = robot().tree;
    const std::vector<Coordinate> all = position_coordinates(tree, tree.independent_joints());
    read_named(field, among(all), [&](int index, const JsonField& value) {
      q[index] = value.number(-unlimited, unlimited);
      if (std::abs(q[index]) > 2 * largest) value.refuse("it is too large for a joint's position.");
    });
    // Rounding in a quaternion's length is left alone, so that it reads back to the bit.
    const std::vector<double> unit = field.blame([&] { return posed(tree, q, {}); });
    const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-9; };
    return std::ranges::equal(q, unit, is_close) ? q : unit;
  }

  void read_start(const JsonField& field) {
    Move& move = file_.workspace.move;
    move.goal = move.start = pose_of(field, move.start);
    const Tree& tree = robot().tree;
    for (const Coordinate& coordinate : position_coordinates(tree, tree.independent_joints())) {
      if (!field.find(coordinate.name)) new_.insert(coordinate.name);
    }
  }

  std::optional<int> link_of(const JsonField& name) {
    return look_up(name, name.text(), find_link);
  }

  /// An object or a sensor must not vanish with its link.
  int holder_of(const JsonField& name, const std::string& object) {
    if (const std::optional<int> link = link_of(name)) return *link;
    const int tool = file_.workspace.setup.tool;
    note(formatted("'{}' is held by {}, as {} is gone.", object, robot().tree.links[tool].name,
                   name.text()));
    return tool;
  }

  /// Its object may have left the scene, which is for the move's check to say.
  void read_handover(const JsonField& field, Waypoint& waypoint) {
    if (field.is_null()) return;
    field.require("object");
    Handover& handover = waypoint.handover.emplace();
    field.read({{"object", into(handover.object, &JsonField::text)},
                {"holder", [&](const JsonField& name) {
                   if (!name.is_null()) handover.holder = holder_of(name, handover.object);
                 }}});
  }

  void read_objects(const JsonField& field) {
    file_.workspace.scene = scene_in(
        field, {robot().tree, folder_, std::bind_front(&Reader::link_of, this),
                std::bind_front(&Reader::holder_of, this), std::bind_front(&Reader::note, this)});
  }

  void read_sensors(const JsonField& field) {
    file_.workspace.sensors = sensors_in(field, std::bind_front(&Reader::holder_of, this));
  }

  void read_waypoints(const JsonField& field) {
    Move& move = file_.workspace.move;
    const std::vector<JsonField> items = field.items();
    if (items.size() > most_waypoints)
      field.refuse(
          formatted("there are {}, and a move has {} at most.", items.size(), most_waypoints));
    for (const JsonField& item : items) {
      Waypoint& waypoint = move.waypoints.emplace_back(move.goal);
      item.read({{"route", choice(waypoint.route, routes)},
                 {"pose", [&](const JsonField& pose) { waypoint.q = pose_of(pose, waypoint.q); }},
                 {"pause", number(waypoint.pause, 0, longest_pause)},
                 {"handover", [&](const JsonField& given) { read_handover(given, waypoint); }}});
      move.goal = waypoint.q;
    }
  }

  void read_move(const JsonField& field) {
    Move& move = file_.workspace.move;
    field.read({{"group",
                 [&](const JsonField& group) {
                   if (!group.is_null())
                     file_.workspace.choose_group(look_up(group, group.text(), find_group));
                 }},
                {"method", choice(move.method, pacings)},
                {"speed", number(move.speed, 1e-6, 1)},
                {"duration", number(move.duration, least_duration, most_duration)},
                {"samples", into(move.samples, &JsonField::count, 2, most_samples)},
                {"start", [&](const JsonField& pose) { read_start(pose); }},
                {"waypoints", [&](const JsonField& waypoints) { read_waypoints(waypoints); }},
                {"route", choice(move.route, routes)},
                {"goal", [&](const JsonField& pose) { move.goal = pose_of(pose, move.goal); }}});
  }

  bool can_have_stops(int coordinate) const {
    return std::ranges::any_of(robot().tree.links, [&](const Link& link) {
      return link.joint.velocity_count() == 1 && link.joint.v_index == coordinate;
    });
  }

  void read_limits(int coordinate, const JsonField& field) {
    JsonField::Readers readers;
    for (int kind = 0; kind < std::ssize(limit_kinds); ++kind) {
      const auto [name, member] = limit_kinds[kind];
      readers.emplace_back(name, [=, this](const JsonField& limit) {
        const double value =
            limit.is_null() ? Limits{}.*member : limit.number(-unlimited, unlimited);
        if (!is_stop(limit_kinds[kind]) && value < 1e-9)
          limit.refuse("it must be above 0, by 1e-9 or more, or null for no limit.");
        if (is_stop(limit_kinds[kind]) && !limit.is_null() && !can_have_stops(coordinate))
          limit.refuse("only hinges and sliders have stops. Remove it.");
        file_.workspace.setup.limits[{coordinate, kind}] = value;
      });
    }
    field.read(readers);

    const Limits limits = file_.workspace.limits()[coordinate];
    if (limits.lower <= limits.upper) return;
    if (field.find("lower") && field.find("upper")) field.refuse("its lower is above its upper.");
    // The other end is the robot's, which a limits file may have moved since.
    std::erase_if(file_.workspace.setup.limits, [&](const auto& edit) {
      return edit.first.first == coordinate && is_stop(limit_kinds[edit.first.second]);
    });
    note(field.place() + ": its edited stop is left out, as it is beyond the robot's other stop.");
  }

  void read_tool_offset(const JsonField& field) {
    if (field.is_null()) return;
    field.require("link");
    ToolOffset offset;
    std::optional<int> link;
    field.read({{"link", [&](const JsonField& name) { link = link_of(name); }},
                {"position", into(offset.position, &JsonField::vector, largest)},
                {"rpy", into(offset.rpy, &JsonField::vector, largest)}});
    if (!link) return;
    offset.link = *link;
    file_.workspace.robot = std::make_shared<Robot>(with_tool_point(robot(), offset));
    file_.workspace.setup.tool = own_link_count(robot());
  }

  void read_setup(const JsonField& field) {
    Setup& setup = file_.workspace.setup;
    const Tree& tree = robot().tree;
    std::vector<Coordinate> rotors;
    std::vector<Coordinate> moving;
    for (int link = 0; link < std::ssize(tree.links); ++link) {
      const Joint& joint = tree.links[link].joint;
      if (joint.velocity_count() == 1) rotors.push_back({link, joint.name});
      if (joint.velocity_count() > 0) moving.push_back({link, joint.name});
    }
    const auto amounts = [&](std::map<int, double>& values, auto find) {
      return [=, this, &values](const JsonField& all) {
        read_named(all, find,
                   [&](int link, const JsonField& one) { values[link] = one.number(0, largest); });
      };
    };
    field.read(
        {{"tool", [&](const JsonField& tool) { setup.tool = link_of(tool).value_or(setup.tool); }},
         {"tool_offset", skip},
         {"payload", number(setup.payload, 0, largest)},
         {"payload_centre", into(setup.payload_centre, &JsonField::vector, largest)},
         {"wrench", into(setup.wrench, wrench_in)},
         {"gravity", into(setup.gravity, &JsonField::vector, largest)},
         {"base_position", into(setup.base_position, &JsonField::vector, largest)},
         {"base_rpy", into(setup.base_rpy, &JsonField::vector, largest)},
         {"rotor_inertias", amounts(setup.rotor_inertias, among(rotors))},
         {"link_masses", amounts(setup.link_masses, find_link)},
         {"link_inertials",
          [&](const JsonField& all) {
            read_named(all, find_link, [&](int link, const JsonField& one) {
              setup.link_inertials[link] = inertial_in(one);
            });
          }},
         {"joint_losses",
          [&](const JsonField& all) {
            read_named(all, among(moving), [&](int link, const JsonField& one) {
              setup.joint_losses[link] = losses_in(one, tree.links[link].joint);
            });
          }},
         {"limits", [&](const JsonField& limits) {
            read_named(limits, among(velocity_coordinates(tree, tree.independent_joints())),
                       std::bind_front(&Reader::read_limits, this));
          }}});
  }

  void read_log_path(const JsonField& field) {
    const fs::path path = path_of(field);
    if (path.empty()) return;
    try {
      file_.workspace.log = std::make_shared<Log>(read_log(path, robot()));
    } catch (const Error& error) {
      note(formatted("The log is left out. {}", error.what()));
    }
  }

  std::string names_changed() const {
    std::string text;
    if (!lost_.empty())
      text += formatted(" It no longer has these, whose settings are left out: {}.", join(lost_));
    if (!new_.empty()) text += formatted(" These are new, and stay at home: {}.", join(new_));
    return text;
  }

  void note(std::string change) {
    file_.changes.push_back(std::move(change));
    file_.is_unsaved = true;
  }

  fs::path folder_;
  bool has_changed_ = false;  ///< The robot's files.
  WorkspaceFile file_;
  std::set<std::string> lost_;
  std::set<std::string> new_;
};

}  // namespace

bool is_workspace_file(const fs::path& path) { return extension_of(path) == workspace_extension; }

WorkspaceFile carried_over(const Workspace& workspace, Robot robot) {
  const nlohmann::ordered_json json = workspace_json(workspace);
  WorkspaceFile file = Reader(JsonField(json), std::move(robot)).file();
  if (workspace.log && workspace.log->path.empty())
    file.changes.emplace_back("The computed motion was for the earlier model, and is left out.");
  return file;
}

WorkspaceFile read_workspace(const fs::path& path, const LoadOptions& overrides) {
  std::error_code ignored;
  const fs::file_time_type written = fs::last_write_time(path, ignored);
  const std::string text = read_file(path, 2e9, "a workspace");
  try {
    const nlohmann::ordered_json json = parse_json(text);
    check_version(JsonField(json));
    WorkspaceFile file = Reader(path, JsonField(json), overrides).file();
    file.written = written;
    if (file.changes.empty()) return file;

    auto robot = std::make_shared<Robot>(*file.workspace.robot);
    for (std::string& change : file.changes) {
      change = formatted("{}: {}", path.string(), change);
      robot->problems.push_back({.text = change});
    }
    file.workspace.robot = std::move(robot);
    return file;
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace kinescope
