#include "kernels/dynamics/model.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>
#include <utility>

namespace kinescope::dynamics {
namespace {

/// A quarter turn written as 1.57079632679 should fold away as an exact one does.
double snap(double entry) {
  const double whole = std::round(entry);
  return std::abs(entry - whole) < (whole == 0 ? 1e-11 : 1e-15) ? whole : entry;
}

Mat3 snapped(const glm::dmat3& rotation) {
  const auto row = [&](int i) {
    return Vec3{snap(rotation[0][i]), snap(rotation[1][i]), snap(rotation[2][i])};
  };
  return {row(0), row(1), row(2)};
}

void append(std::vector<double>& values, const glm::dvec3& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

void append(std::vector<double>& values, const Placement& placement) {
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      values.push_back(snap(placement.rotation[column][row]));
  }
  append(values, placement.translation);
}

/// Takes parameters in the order in which live_parameters lists them.
class ParameterReader {
 public:
  explicit ParameterReader(const Vector& parameters) : next_(parameters.begin()) {}

  Scalar scalar() { return *next_++; }
  Vec3 vector() { return {scalar(), scalar(), scalar()}; }
  Mat3 matrix() { return {vector(), vector(), vector()}; }
  Transform transform() { return {matrix(), vector()}; }

  Inertia inertia() {
    const Scalar mass = scalar();
    const Vec3 centre = vector();
    return Transform{.translation = centre} *
           Inertia{.mass = mass, .second = Moments::upper_of(matrix())};
  }

 private:
  Vector::const_iterator next_;
};

int add_body(Model& model, const Body& body) {
  const int added = std::ssize(model.bodies);
  model.bodies.push_back(body);
  model.bodies[body.parent].children.push_back(added);
  for (Axis axis : axes_of(body.joint)) {
    axis.body = added;
    model.axes.push_back(axis);
  }
  return added;
}

/// Adds a floating body's travel, and leaves its turn.
void split_off_travel(Model& model, Body& body) {
  Body travel{.parent = body.parent, .joint = body.joint, .origin = std::exchange(body.origin, {})};
  travel.joint.type = JointType::cartesian;
  body.parent = add_body(model, travel);
  body.joint.type = JointType::spherical;
  body.joint.q_index += 3;
  body.joint.v_index += 3;
}

}  // namespace

glm::dmat3 joint_frame(const Joint& joint) {
  if (joint.type == JointType::spherical || joint.type == JointType::floating) return {1};
  const glm::dvec3 z = joint.axis;
  const glm::dvec3 size = glm::abs(z);
  const int nearest = size.z >= size.x && size.z >= size.y ? 2 : size.x >= size.y ? 0 : 1;
  const glm::dvec3 following = glm::dmat3(1)[(nearest + 1) % 3];
  const glm::dvec3 x = glm::normalize(following - glm::dot(following, z) * z);
  return {x, glm::cross(z, x), z};
}

std::vector<double> live_parameters(const Tree& tree) {
  std::vector<double> values;
  append(values, tree.gravity);
  append(values, tree.links.front().origin);

  for (const Link& link : tree.links) {
    const auto& [mass, centre, inertia] = link.inertial;
    const double half_trace = (inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2;
    const glm::dmat3 second_moment = glm::dmat3(half_trace) - inertia;
    values.push_back(mass);
    append(values, centre);
    for (int row = 0; row < 3; ++row) append(values, second_moment[row]);
    values.push_back(link.joint.rotor_inertia);
    if (link.is_adjustable) append(values, link.origin);
  }
  return values;
}

Model build_model(const Tree& tree, const Vector& parameters, Convention convention) {
  ParameterReader read(parameters);
  Model model{.bodies = {Body{}},
              .gravity = read.vector(),
              .position_count = tree.position_count,
              .velocity_count = tree.velocity_count};
  const Transform mounting = read.transform();

  // Each link in its body's frame, as plain numbers, so that whole products can be snapped.
  std::vector<Placement> placements;
  for (const Link& link : tree.links) {
    const bool is_root = link.parent < 0;
    int body = is_root ? 0 : model.links[link.parent].body;
    Placement placement = is_root ? Placement{} : placements[link.parent] * link.origin;
    const auto in_body = [&](const Placement& fixed) {
      const Transform transform{snapped(fixed.rotation), Vec3::from(fixed.translation)};
      return body == 0 ? mounting * transform : transform;
    };

    const Inertia inertia = read.inertia();
    const Scalar rotor_inertia = read.scalar();
    if (link.joint.type != JointType::fixed) {
      const glm::dmat3 frame = joint_frame(link.joint);
      Body moved{.parent = body,
                 .link = static_cast<int>(placements.size()),
                 .joint = link.joint,
                 .origin = in_body(placement * Placement{frame}),
                 .rotor_inertia = link.joint.velocity_count() == 1 ? rotor_inertia : 0};
      if (convention == Convention::mujoco && link.joint.type == JointType::floating) {
        split_off_travel(model, moved);
      }
      body = add_body(model, moved);
      placement = {glm::transpose(frame)};
    }
    placements.push_back(placement);
    model.links.push_back({body, link.is_adjustable
                                     ? model.links[link.parent].placement * read.transform()
                                     : in_body(placement)});
    model.bodies[body].inertia =
        model.bodies[body].inertia + model.links.back().placement * inertia;
  }
  return model;
}

Model constant_model(const Tree& tree, Convention convention) {
  const std::vector<double> values = live_parameters(tree);
  return build_model(tree, Vector(values.begin(), values.end()), convention);
}

Vector Model::unit(const Lane& lane) const {
  return lane.pick([&](int k) {
    Vector unit(velocity_count);
    if (bodies[axes[k].body].joint.independent()) unit[axes[k].coordinate] = 1;
    return unit;
  });
}

std::vector<Inertia> regrouped_inertias(const Model& model) {
  std::vector<Inertia> inertias;
  inertias.reserve(model.bodies.size());
  for (const Body& body : model.bodies) inertias.push_back(body.inertia);
  for (size_t i = model.bodies.size() - 1; i > 0; --i) {
    const Body& body = model.bodies[i];
    if (!body.joint.is_hinge()) continue;
    Inertia on_axis;
    std::swap(on_axis.mass, inertias[i].mass);
    std::swap(on_axis.first.z, inertias[i].first.z);
    std::swap(on_axis.second.zz, inertias[i].second.zz);
    inertias[body.parent] = inertias[body.parent] + body.origin * on_axis;
  }
  return inertias;
}

}  // namespace kinescope::dynamics
