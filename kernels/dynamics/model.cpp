#include "kernels/dynamics/model.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>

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

/// Takes parameters in the order in which live_parameters lists them.
class ParameterReader {
 public:
  explicit ParameterReader(const Vector& parameters) : next_(parameters.begin()) {}

  Scalar scalar() { return *next_++; }
  Vec3 vector() { return {scalar(), scalar(), scalar()}; }
  Mat3 matrix() { return {vector(), vector(), vector()}; }

  Inertia inertia() {
    const Scalar mass = scalar();
    const Vec3 centre = vector();
    return Transform{.translation = centre} * Inertia{.mass = mass, .second = matrix()};
  }

 private:
  Vector::const_iterator next_;
};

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
  const Placement& mounting = tree.links.front().origin;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      values.push_back(snap(mounting.rotation[column][row]));
  }
  append(values, mounting.translation);

  for (const Link& link : tree.links) {
    const auto& [mass, centre, inertia] = link.inertial;
    const double half_trace = (inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2;
    const glm::dmat3 second_moment = glm::dmat3(half_trace) - inertia;
    values.push_back(mass);
    append(values, centre);
    for (int row = 0; row < 3; ++row) append(values, second_moment[row]);
    values.push_back(link.joint.rotor_inertia);
  }
  return values;
}

Model build_model(const Tree& tree, const Vector& parameters) {
  ParameterReader read(parameters);
  Model model{.bodies = {Body{}},
              .gravity = read.vector(),
              .position_count = tree.position_count,
              .velocity_count = tree.velocity_count};
  const Transform mounting{read.matrix(), read.vector()};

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
      model.bodies.push_back({.parent = body,
                              .joint = link.joint,
                              .origin = in_body(placement * Placement{frame}),
                              .rotor_inertia = rotor_inertia});
      const int added = std::ssize(model.bodies) - 1;
      model.bodies[body].children.push_back(added);
      body = added;
      placement = {glm::transpose(frame)};
    }
    placements.push_back(placement);
    model.links.push_back({body, in_body(placement)});
    model.bodies[body].inertia =
        model.bodies[body].inertia + model.links.back().placement * inertia;
  }
  return model;
}

}  // namespace kinescope::dynamics
