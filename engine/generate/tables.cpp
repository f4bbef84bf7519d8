#include "engine/generate/tables.hpp"

#include <cstring>

#include "engine/io/text.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/collision/world.hpp"
#include "kernels/runtime/digest.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::generate {
namespace {

using namespace lanes;

/// Writes records as initialisers. Each is taken apart by a binding, so that a new member which is
/// not written here stops the build.
template <class Real>
class WorldWriter {
 public:
  WorldWriter(Tables& tables, const World& world) : tables_(tables) {
    for (const Part& part : world.parts) {
      for (const Solid& solid : part.solids) {
        if (solid.mesh) meshes_[solid.mesh->nodes().data()] = solid.mesh.get();
      }
    }
  }

  std::string write(const std::vector<std::byte>& bytes) {
    WorldRecord<Real> record{};
    std::memcpy(&record, bytes.data(), sizeof(record));
    const auto& [parts, balls, shapes, boxes, axes, part_checks, obstacle_checks, self_checked,
                 clusters, forks, part_count, cluster_count, part_words, obstacle_words, body_count,
                 axis_count, freedoms, is_exact, has_meshes, base, scene_size, margin, gains,
                 tool_body, tool] = record;
    const PartRecord<Real>& last = parts[part_count - 1];
    int checked = 0;
    while (self_checked[checked] >= 0) ++checked;
    return braced(array("PartRecord<Real>", parts, part_count),
                  array("BallRecord<Real>", balls, last.end_ball),
                  array("ShapeRecord<Real>", shapes, last.end_shape),
                  array("BoxRecord<Real>", boxes, 32 * obstacle_words),
                  array("AxisRecord<Real>", axes, axis_count),
                  array("unsigned", part_checks, part_count * part_words),
                  array("unsigned", obstacle_checks, part_count * obstacle_words),
                  array("int", self_checked, checked + 1),
                  array("ClusterRecord<Real>", clusters, cluster_count),
                  array("int", forks, part_count * part_count), part_count, cluster_count,
                  part_words, obstacle_words, body_count, axis_count, freedoms, is_exact,
                  has_meshes, base, scene_size, margin, gains, tool_body, tool);
  }

 private:
  template <class Value>
  std::string array(std::string_view type, const Value* values, std::integral auto count) {
    return tables_.array(type, std::span(values, count),
                         [this](const Value& value) { return text_of(value); });
  }

  std::string braced(const auto&... values) {
    return '{' + join(std::array{text_of(values)...}) + '}';
  }

  std::string text_of(const std::string& expression) { return expression; }
  std::string text_of(std::integral auto value) { return std::to_string(value); }
  std::string text_of(std::floating_point auto value) { return literal(value); }
  std::string text_of(Kind kind) { return formatted("Kind({})", static_cast<int>(kind)); }

  template <class Number>
  std::string text_of(const Triple<Number>& triple) {
    return braced(triple.x, triple.y, triple.z);
  }
  std::string text_of(const Frame<Real>& frame) {
    return braced(frame.x, frame.y, frame.z, frame.origin);
  }
  std::string text_of(const lanes::Node& node) {
    const auto& [centre, first, half, count] = node;
    return braced(centre, first, half, count);
  }
  std::string text_of(const BoxRecord<Real>& box) {
    const auto& [inward, half, remoteness] = box;
    return braced(inward, half, remoteness);
  }
  std::string text_of(const BallRecord<Real>& ball) {
    const auto& [centre, radius] = ball;
    return braced(centre, radius);
  }
  std::string text_of(const PartRecord<Real>& part) {
    const auto& [bound, body, first_ball, end_ball, is_exact, first_shape, end_shape, excess,
                 lever] = part;
    return braced(bound, body, first_ball, end_ball, is_exact, first_shape, end_shape, excess,
                  lever);
  }
  std::string text_of(const ClusterRecord<Real>& cluster) {
    const auto& [bound, body, first_part, end_part, furthest_part] = cluster;
    return braced(bound, body, first_part, end_part, furthest_part);
  }
  std::string text_of(const AxisRecord<Real>& axis) {
    const auto& [linear, angular, body, end_body, coordinate] = axis;
    return braced(linear, angular, body, end_body, coordinate);
  }
  std::string text_of(const Gains<Real>& gains) {
    const auto& [goal, attraction, repulsion, influence, inverse_influence] = gains;
    return braced(goal, attraction, repulsion, influence, inverse_influence);
  }
  std::string text_of(const ShapeRecord<Real>& shape) {
    const auto& [inward, half, radius, kind, part, is_closed, piece_count, nodes, corners, pieces,
                 rim_starts, rim_corners, rim_side, scale] = shape;
    const Mesh* mesh = nodes != nullptr ? meshes_.at(nodes) : nullptr;
    return braced(inward, half, radius, kind, part, is_closed, piece_count,
                  array("Node", nodes, mesh ? mesh->nodes().size() : 0),
                  array("Triple<float>", corners, mesh ? mesh->corners().size() : 0),
                  array("Triple<float>", pieces, piece_count),
                  array("int", rim_starts, mesh ? mesh->rim().starts.size() : 0),
                  array("Triple<float>", rim_corners, mesh ? mesh->rim().corners.size() : 0),
                  rim_side, scale);
  }

  Tables& tables_;
  std::map<const void*, const Mesh*> meshes_;  ///< By their nodes, which a CPU's record shares.
};

}  // namespace

std::string Tables::integers(std::span<const int> values) {
  return array("int", values, [](int value) { return std::to_string(value); });
}

std::string Tables::world(const lanes::Plan& plan, const Subject& subject) {
  const Precision precision = plan.placing.precision;
  TableStore store(Device::cpu);
  const std::vector<std::byte> bytes = plan.recipe.record(subject, precision, store);
  return add("WorldRecord<Real>", "",
             precision == Precision::f64 ? WorldWriter<double>(*this, *subject.world).write(bytes)
                                         : WorldWriter<float>(*this, *subject.world).write(bytes));
}

std::string Tables::add(std::string_view type, std::string_view extent, const std::string& value) {
  const auto [entry, is_new] =
      names_.try_emplace(digest(std::string(type) + value), formatted("table{}", names_.size()));
  if (is_new) {
    text_ += formatted("KINESCOPE_CONSTANT constexpr {} {}{} = {};\n", type, entry->second, extent,
                       value);
    check_size(0);
  }
  return entry->second;
}

void Tables::check_size(size_t more) const {
  if (std::max(text_.size(), more) <= most_bytes) return;
  throw Error(
      "Its meshes and clouds would be over {} MB of source, which is too much to compile. Use "
      "simpler collision shapes.",
      most_bytes >> 20);
}

}  // namespace kinescope::generate
