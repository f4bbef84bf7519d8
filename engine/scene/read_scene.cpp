#include <set>

#include "engine/io/number_text.hpp"
#include "engine/scene/message_frames.hpp"
#include "engine/scene/message_shapes.hpp"
#include "engine/scene/scene_file.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scene_keys =
    "world robot_state allowed_collision_matrix object_colors fixed_frame_transforms name "
    "robot_model_name link_padding link_scale is_diff collision_objects octomap";
constexpr std::string_view object_keys =
    "id header pose primitives primitive_poses meshes mesh_poses planes plane_poses type "
    "subframe_names subframe_poses operation";

/// Whether it adds to an earlier object. `ros2 topic echo` writes the byte as a character.
bool appends(const YamlValue& operation) {
  std::string word = lowered(operation.text());
  if (word.size() == 1 && word[0] >= 0 && word[0] < 4) word[0] += '0';
  if (word.empty() || word == "0" || word == "add" || word == "aa==") return false;
  if (word == "2" || word == "append") return true;
  operation.refuse(
      "its 'operation' is not add (0) or append (2). Save the whole scene, not a change to one");
}

void require_neutral(const YamlValue& entries, const std::string& key, double neutral) {
  for (const YamlValue& entry : entries.items()) {
    if (entry.with_keys("link_name " + key)[key].number(-1e6, 1e6) == neutral) continue;
    entry[key].refuse(formatted("the {} of link '{:.80}' cannot be represented. Set it to {}", key,
                                entry["link_name"].text(), neutral));
  }
}

void require_empty(const YamlValue& octomap) {
  const YamlValue map = octomap.with_keys("header origin octomap")["octomap"];
  if (!map.with_keys("header binary id resolution data")["data"].items().empty())
    octomap.refuse("an octomap cannot be represented. Clear it, and open its points as a cloud");
}

class Reader {
 public:
  Reader(const fs::path& path, const Robot& robot, MessageFrames frames)
      : robot_(robot), frames_(std::move(frames)), shapes_(path, robot.source->package_paths) {}

  Scene read(const YamlValue& message) {
    require_neutral(message["link_padding"], "padding", 0);
    require_neutral(message["link_scale"], "scale", 1);
    // A PlanningSceneWorld may stand alone.
    for (const YamlValue& world :
         {message["world"].with_keys("collision_objects octomap"), message}) {
      require_empty(world["octomap"]);
      for (const YamlValue& object : world["collision_objects"].items())
        about(object, [&] { read_obstacle(object); });
    }
    read_held(message["robot_state"]);
    for (const YamlValue& entry : message["object_colors"].items()) {
      const glm::vec4 colour = colour_of(entry.with_keys("id color")["color"]);
      if (SceneObject* object = find(entry["id"].text())) object->colour = colour;
    }
    rename_namesakes_of_links();
    read_matrix(message["allowed_collision_matrix"]);
    return std::move(scene_);
  }

  Scene add_held(Scene scene, const YamlValue& state) {
    scene_ = std::move(scene);
    for (const YamlValue& attached : state["attached_collision_objects"].items()) {
      const YamlValue message = attached["object"];
      about(message, [&] {
        const std::optional<size_t> namesake = scene_.find(message["id"].text());
        if (namesake && !shapes_.read(message).solids.empty() && !appends(message["operation"]))
          scene_.objects.erase(scene_.objects.begin() + *namesake);
      });
    }
    for (const SceneObject& object : scene_.objects) {
      places_.emplace(object.name, places_.size());
      solid_count_ += object.solids.size();
    }
    read_held(state);
    rename_namesakes_of_links();
    return std::move(scene_);
  }

 private:
  void read_held(const YamlValue& state) {
    for (const YamlValue& attached : state["attached_collision_objects"].items())
      about(attached["object"], [&] { read_attached(attached); });
  }
  /// Names the object in a fault.
  static void about(const YamlValue& object, const std::function<void()>& read) {
    const std::string_view id = object["id"].text();
    try {
      read();
    } catch (const YamlFault& fault) {
      if (id.empty()) throw;
      throw YamlFault(fault.line, formatted("object '{:.80}': {}", id, fault.what()));
    }
  }

  SceneObject* find(std::string_view id) {
    const auto found = places_.find(id);
    return found != places_.end() ? &scene_.objects[found->second] : nullptr;
  }

  SceneObject object_of(const YamlValue& message, std::optional<int> holder) {
    const YamlValue id = message.with_keys(object_keys)["id"];
    if (id.text().empty()) id.refuse("an object has no 'id'. Give it a name");
    SceneObject object = shapes_.read(message);
    object.name = id.text();
    object.holder = holder;
    object.placement = frames_.find(message["header"], holder) * object.placement;
    return object;
  }

  SceneObject& add(SceneObject object, const YamlValue& message) {
    const bool adds_to_earlier = appends(message["operation"]);
    if (object.solids.empty())
      message.refuse("it has no shapes. Give 'primitives', 'meshes' or 'planes'");
    solid_count_ += object.solids.size();
    if (solid_count_ > most_scene_solids)
      message.refuse(formatted("the scene has over {} shapes. Use a cloud", most_scene_solids));
    SceneObject* earlier = find(object.name);
    if (earlier == nullptr) {
      places_[object.name] = scene_.objects.size();
      return scene_.objects.emplace_back(std::move(object));
    }
    if (!adds_to_earlier || earlier->holder != object.holder)
      message["id"].refuse("an earlier object has that id. Rename one");
    for (Solid& solid : object.solids) {
      solid.placement = inverse(earlier->placement) * object.placement * solid.placement;
      earlier->solids.push_back(solid);
    }
    earlier->source.clear();
    return *earlier;
  }

  /// MoveIt's planes have no thickness and no solid side. Ours get the side away from the robot.
  void face_planes(SceneObject& object) const {
    for (Solid& solid : object.solids) {
      if (solid.form != Form::plane) continue;
      if (!frames_.is_robot_behind(object.placement * solid.placement)) continue;
      for (const int axis : {1, 2}) solid.placement.rotation[axis] *= -1.0;
    }
  }

  void read_obstacle(const YamlValue& message) {
    SceneObject object = object_of(message, std::nullopt);
    if (!has_own_type(message, half_space_type)) face_planes(object);
    frames_.add(object.name, object.placement);
    const std::vector<YamlValue> names = message["subframe_names"].items();
    const std::vector<YamlValue> poses = message["subframe_poses"].items();
    for (size_t i = 0; i < std::min(names.size(), poses.size()); ++i) {
      frames_.add(formatted("{}/{}", object.name, names[i].text()),
                  object.placement * pose_of(poses[i]));
    }
    add(std::move(object), message);
  }

  void read_attached(const YamlValue& attached) {
    const YamlValue link_name =
        attached.with_keys("link_name object touch_links detach_posture weight")["link_name"];
    const std::optional<int> holder = robot_.tree.find_link(link_name.text());
    if (!holder)
      link_name.refuse(
          formatted("{} has no link '{:.80}' to hold it", robot_.name, link_name.text()));
    const YamlValue message = attached["object"];
    SceneObject given = object_of(message, holder);
    // With no shapes, it takes an obstacle that is there.
    SceneObject* object = given.solids.empty() ? find(given.name) : nullptr;
    if (object != nullptr && !object->holder && !appends(message["operation"])) {
      object->placement = inverse(frames_.of_link(*holder, link_name)) * object->placement;
      object->holder = holder;
    } else if (object == nullptr || object->holder != holder) {
      object = &add(std::move(given), message);
    }
    if (std::ranges::count(object->solids, Form::plane, &Solid::form) > 0)
      message["planes"].refuse("it has a plane, which no link can hold. Use a thin box");
    for (const YamlValue& name : attached["touch_links"].items()) {
      const std::optional<int> link = robot_.tree.find_link(name.text());
      if (link && std::ranges::count(object->touch_links, *link) == 0)
        object->touch_links.push_back(*link);
    }
  }

  /// MoveIt lets an object have a link's name, as "base" often does.
  void rename_namesakes_of_links() {
    for (const Link& link : robot_.tree.links) {
      SceneObject* object = find(link.name);
      if (object == nullptr) continue;
      const size_t place = places_.extract(link.name).mapped();
      while (is_known(object->name)) object->name += "_object";
      places_[object->name] = place;
    }
  }

  bool is_known(std::string_view name) const {
    return places_.contains(name) || robot_.tree.find_link(name);
  }

  void read_matrix(const YamlValue& matrix) {
    matrix.with_keys("entry_names entry_values default_entry_names default_entry_values");
    std::vector<std::string> names;
    for (const YamlValue& name : matrix["entry_names"].items()) names.emplace_back(name.text());
    if (names.size() > most_matrix_names) {
      matrix.refuse(formatted("'allowed_collision_matrix' has over {} names", most_matrix_names));
    }
    std::vector<std::vector<YamlValue>> rows;
    for (const YamlValue& row : matrix["entry_values"].items()) {
      rows.push_back((row.is_map() ? row.with_keys("enabled")["enabled"] : row).items());
      if (rows.back().size() != names.size())
        row.refuse("a row of 'entry_values' needs a value for each of 'entry_names'");
    }
    if (rows.size() != names.size())
      matrix["entry_values"].refuse("'entry_values' needs a row for each of 'entry_names'");

    for (size_t a = 0; a < names.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        const bool is_allowed = rows[a][b].flag();
        if (is_allowed != rows[b][a].flag()) {
          rows[a][b].refuse(
              formatted("the two entries for '{:.80}' and '{:.80}' differ", names[a], names[b]));
        }
        // For an object, false only says the usual, and must not stand over a later grasp.
        const bool has_object = places_.contains(names[a]) || places_.contains(names[b]);
        if (is_allowed || !has_object) allow(names[a], names[b], is_allowed);
      }
    }
    read_defaults(matrix, {names.begin(), names.end()});
  }

  /// A default counts for the pairs that are not among the `listed` names.
  void read_defaults(const YamlValue& matrix, const std::set<std::string>& listed) {
    const std::vector<YamlValue> names = matrix["default_entry_names"].items();
    const std::vector<YamlValue> values = matrix["default_entry_values"].items();
    if (values.size() != names.size())
      matrix.refuse("'default_entry_values' needs a value for each of 'default_entry_names'");
    std::map<std::string, bool> defaults;
    for (size_t i = 0; i < names.size(); ++i)
      defaults[std::string(names[i].text())] = values[i].flag();
    for (const auto& [name, is_allowed] : defaults) {
      if (!is_allowed || !is_known(name)) continue;
      const auto allow_with = [&](const std::string& other) {
        const bool is_barred = defaults.contains(other) && !defaults[other];
        if (!is_barred && !(listed.contains(name) && listed.contains(other)))
          allow(name, other, true);
      };
      for (const Link& link : robot_.tree.links) allow_with(link.name);
      for (const SceneObject& object : scene_.objects) allow_with(object.name);
      if (scene_.allowed.size() > most_matrix_names * most_matrix_names)
        matrix.refuse("its defaults let too many pairs touch. Remove those objects instead");
    }
  }

  /// A matrix may name what is not here, such as another robot's links.
  void allow(const std::string& a, const std::string& b, bool is_allowed) {
    if (a != b && is_known(a) && is_known(b)) scene_.allowed[name_pair(a, b)] = is_allowed;
  }

  const Robot& robot_;
  MessageFrames frames_;
  ShapeReader shapes_;
  Scene scene_;
  std::map<std::string, size_t, std::less<>> places_;  ///< Of the objects, by name.
  size_t solid_count_ = 0;
};

}  // namespace

Scene read_scene(const fs::path& path, const Robot& robot, const Placement& mounting) {
  const profiler::Range range(profiler::Domain::work, "read a scene");
  const YamlTree tree(path, "scene");
  try {
    // MoveIt's services have the message under a key.
    const YamlValue root = tree.root();
    const YamlValue message = root["scene"].is_given() ? root.with_keys("scene")["scene"] : root;
    message.with_keys(scene_keys);
    return Reader(path, robot,
                  {message["robot_state"], message["fixed_frame_transforms"], robot, mounting})
        .read(message);
  } catch (const YamlFault& fault) {
    throw fault.in_file(path);
  }
}

Scene with_held_objects(Scene scene, const fs::path& path, const YamlValue& state,
                        const Robot& robot, const Placement& mounting) {
  if (state["attached_collision_objects"].items().empty()) return scene;
  return Reader(path, robot, {state, state["fixed_frame_transforms"], robot, mounting})
      .add_held(std::move(scene), state);
}

}  // namespace kinescope
