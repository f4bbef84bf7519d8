#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <numbers>

#include "engine/formats/link_pose.hpp"
#include "engine/formats/outgoing.hpp"
#include "engine/io/bytes.hpp"
#include "engine/io/files.hpp"
#include "engine/io/pipeline.hpp"
#include "engine/io/png.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::formats {
namespace {

using nlohmann::json;

// glTF names these by OpenGL's numbers.
constexpr int unsigned_type = 5125;
constexpr int float_type = 5126;
constexpr int vertex_target = 34962;
constexpr int index_target = 34963;

json list_of(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
json list_of(const glm::dquat& turn) { return {turn.x, turn.y, turn.z, turn.w}; }

size_t padded(size_t bytes) { return (bytes + 3) / 4 * 4; }

/// A binary glTF 2.0 file. Its long arrays are made only as they are written.
class Glb {
 public:
  explicit Glb(Outgoing& out) : out_(out), tree_(out.workspace.tree()) {
    gltf_["asset"] = {{"version", "2.0"}, {"generator", "Kinescope"}};
    add_nodes();
    for (const Shape& shape : out.workspace.robot->visuals) add_shape(shape);
    add_animation();
    gltf_["buffers"].push_back({{"byteLength", size_}});
  }

  void write(std::ostream& stream) const {
    std::string text = gltf_.dump();
    text.resize(padded(text.size()), ' ');
    constexpr size_t header_bytes = 12 + 2 * 8;
    const size_t total = header_bytes + text.size() + size_;
    if (total > UINT32_MAX)
      throw Error("it would take {:.1f} GB, and a .glb holds 4. Lower the rate", 1e-9 * total);
    std::string head = "glTF";
    append_bytes<std::uint32_t, std::uint32_t, std::uint32_t>(head, 2, total, text.size());
    head.append("JSON").append(text);
    append_bytes<std::uint32_t>(head, size_);
    stream << head << "BIN" << '\0';
    for (const auto& part : parts_) part(stream);
  }

 private:
  using Part = std::function<void(std::ostream&)>;

  size_t add(const char* list, json item) {
    gltf_[list].push_back(std::move(item));
    return gltf_[list].size() - 1;
  }

  size_t add_view(size_t bytes, Part part, json view = json::object()) {
    view.update({{"buffer", 0}, {"byteOffset", size_}, {"byteLength", bytes}});
    size_ += padded(bytes);
    parts_.emplace_back([part = std::move(part), bytes](std::ostream& stream) {
      part(stream);
      stream << std::string(padded(bytes) - bytes, '\0');
    });
    return add("bufferViews", std::move(view));
  }

  /// The items must outlive this.
  template <class Item>
  size_t add_view(const std::vector<Item>& items, json view = json::object()) {
    const size_t bytes = items.size() * sizeof(Item);
    const char* data = reinterpret_cast<const char*>(items.data());
    return add_view(
        bytes, [=](std::ostream& stream) { stream.write(data, bytes); }, std::move(view));
  }

  size_t add_accessor(size_t view, size_t count, const char* type, const json& more = {}) {
    json accessor{
        {"bufferView", view}, {"count", count}, {"type", type}, {"componentType", float_type}};
    if (!more.is_null()) accessor.update(more);
    return add("accessors", std::move(accessor));
  }

  /// A link's node has the link's number.
  void add_nodes() {
    for (int index = 0; const Link& link : tree_.links) {
      const LinkPose pose = LinkPoser(link).at(out_.row(position, 0));
      json node{{"name", link.name},
                {"translation", list_of(pose.translation)},
                {"rotation", list_of(pose.rotation)}};
      if (const auto children = tree_.children(index++); !children.empty())
        node["children"] = children;
      add("nodes", std::move(node));
    }
    // Importers find animated nodes by name.
    std::string name = "z_up";
    while (tree_.find_link(name)) name += '_';
    const glm::dquat to_y_up = glm::angleAxis(-std::numbers::pi / 2, glm::dvec3(1, 0, 0));
    const size_t root = add(
        "nodes", {{"name", name}, {"rotation", list_of(to_y_up)}, {"children", json::array({0})}});
    gltf_["scene"] =
        add("scenes", {{"name", out_.workspace.robot->name}, {"nodes", json::array({root})}});
  }

  size_t texture_for(const Image& image) {
    if (textures_.contains(&image)) return textures_[&image];
    const std::string png = encode_png(image);
    const size_t view = add_view(png.size(), [png](std::ostream& stream) { stream << png; });
    const size_t source = add("images", {{"bufferView", view}, {"mimeType", "image/png"}});
    return textures_[&image] = add("textures", {{"source", source}});
  }

  size_t add_material(const Shape& shape) {
    const glm::vec4 colour = glm::clamp(glm::convertSRGBToLinear(shape.colour), 0.0F, 1.0F);
    json look{{"baseColorFactor", {colour.r, colour.g, colour.b, colour.a}},
              {"metallicFactor", 0},
              {"roughnessFactor", 0.5}};
    if (shape.texture) look["baseColorTexture"]["index"] = texture_for(*shape.texture);
    return add("materials", {{"pbrMetallicRoughness", look},
                             {"alphaMode", colour.a < 1 ? "BLEND" : "OPAQUE"},
                             {"doubleSided", true}});
  }

  void add_shape(const Shape& shape) {
    glm::vec3 low(INFINITY);
    glm::vec3 high(-INFINITY);
    for (const Vertex& vertex : shape.vertices) {
      low = glm::min(low, vertex.position);
      high = glm::max(high, vertex.position);
    }
    const size_t view =
        add_view(shape.vertices, {{"byteStride", sizeof(Vertex)}, {"target", vertex_target}});
    const size_t count = shape.vertices.size();
    json attributes;
    attributes["POSITION"] =
        add_accessor(view, count, "VEC3",
                     {{"min", list_of(glm::dvec3(low))}, {"max", list_of(glm::dvec3(high))}});
    attributes["NORMAL"] =
        add_accessor(view, count, "VEC3", {{"byteOffset", offsetof(Vertex, normal)}});
    if (shape.texture) {
      attributes["TEXCOORD_0"] =
          add_accessor(view, count, "VEC2", {{"byteOffset", offsetof(Vertex, uv)}});
    }
    const size_t indices =
        add_accessor(add_view(shape.indices, {{"target", index_target}}), shape.indices.size(),
                     "SCALAR", {{"componentType", unsigned_type}});
    const size_t material = add_material(shape);

    json& node = gltf_["nodes"][shape.link];
    if (!node.contains("mesh")) node["mesh"] = add("meshes", {{"name", node["name"]}});
    gltf_["meshes"][node["mesh"].get<size_t>()]["primitives"].push_back(
        {{"attributes", attributes}, {"indices", indices}, {"material", material}});
  }

  /// Times are 32-bit, and must rise.
  void choose_keys() {
    for (size_t sample = 0; sample < out_.time.size(); ++sample) {
      const float time = out_.time[sample] - out_.time.front();
      if (key_times_.empty() || time > key_times_.back()) {
        key_times_.push_back(time);
        key_samples_.push_back(sample);
      }
    }
    key_samples_.back() = out_.time.size() - 1;
    if (const size_t lost = out_.time.size() - key_times_.size()) {
      out_.warnings.push_back(formatted(
          "glTF's times have 7 digits, so {} samples that they cannot tell apart are left out.",
          lost));
    }
  }

  size_t add_track(const Link& link, bool is_rotation) {
    const size_t keys = key_times_.size();
    const auto append = [this, poser = LinkPoser(link), is_rotation](std::string& bytes,
                                                                     size_t key) {
      const auto [shift, turn] = poser.at(out_.row(position, key_samples_[key]));
      if (is_rotation) return append_bytes(bytes, glm::vec4(turn.x, turn.y, turn.z, turn.w));
      append_bytes(bytes, glm::vec3(shift));
    };
    const size_t view = add_view(keys * (is_rotation ? sizeof(glm::vec4) : sizeof(glm::vec3)),
                                 [=](std::ostream& stream) { write_rows(stream, keys, append); });
    return add_accessor(view, keys, is_rotation ? "VEC4" : "VEC3");
  }

  /// Players turn the shorter way from one key to the next.
  void check_steps(const Joint& joint) {
    const auto angle = [&](size_t key) {
      return joint_position(joint, out_.row(position, key_samples_[key]));
    };
    for (size_t key = 1; key < key_samples_.size(); ++key) {
      if (std::abs(angle(key) - angle(key - 1)) < std::numbers::pi) continue;
      return out_.warnings.push_back(formatted(
          "{} makes half a turn between samples, and will play the wrong way. Raise the rate.",
          joint.name));
    }
  }

  void add_animation() {
    choose_keys();
    const size_t times = add_accessor(
        add_view(key_times_), key_times_.size(), "SCALAR",
        {{"min", json::array({key_times_.front()})}, {"max", json::array({key_times_.back()})}});
    json animation{{"name", "trajectory"}};
    for (size_t node = 0; node < tree_.links.size(); ++node) {
      const Link& link = tree_.links[node];
      const auto animate = [&](bool is_rotation) {
        animation["channels"].push_back(
            {{"sampler", animation["samplers"].size()},
             {"target", {{"node", node}, {"path", is_rotation ? "rotation" : "translation"}}}});
        animation["samplers"].push_back(
            {{"input", times}, {"output", add_track(link, is_rotation)}});
      };
      const JointType type = link.joint.type;
      if (type == JointType::fixed) continue;
      if (link.joint.is_hinge()) check_steps(link.joint);
      if (type != JointType::prismatic) animate(true);
      if (!link.joint.is_hinge() && type != JointType::spherical) animate(false);
    }
    add("animations", std::move(animation));
  }

  Outgoing& out_;
  Tree tree_;
  json gltf_;
  std::vector<Part> parts_;  ///< They write the binary chunk, a view each.
  size_t size_ = 0;
  std::map<const Image*, size_t> textures_;
  std::vector<float> key_times_;
  std::vector<size_t> key_samples_;
};

}  // namespace

void write_as_glb(Outgoing& out) {
  if (out.workspace.robot->visuals.empty())
    out.warnings.emplace_back("The robot has no shapes to draw, so the file has only its frames.");
  const Glb glb(out);
  write_file(out.path, [&](std::ostream& stream) { glb.write(stream); });
}

}  // namespace kinescope::formats
