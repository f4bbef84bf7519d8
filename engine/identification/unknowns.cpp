#include "engine/identification/unknowns.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "engine/robot/inertia_check.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope::identification {
namespace {

constexpr std::array body_names{"m", "mx", "my", "mz", "Ixx", "Ixy", "Iyy", "Ixz", "Iyz", "Izz"};

struct JointParameter {
  const char* name;
  double Joint::* member;
  const char* hinge_unit;
  const char* slider_unit;
};

/// By the Extra that each multiplies.
constexpr std::array<JointParameter, 3> joint_parameters{
    {{"damping", &Joint::damping, "N·m·s/rad", "N·s/m"},
     {"friction", &Joint::friction, "N·m", "N"},
     {"rotor", &Joint::rotor_inertia, "kg·m²", "kg"}}};

/// What a joint's parameter counts for at its coordinate, which for a follower is its leader's.
double gearing(const Joint& joint, Extra extra) {
  if (extra == acceleration && joint.velocity_count() != 1) return 0;
  return std::pow(std::abs(joint.multiplier()), extra == direction ? 1 : 2);
}

Tree unloaded_tree(Workspace workspace) {
  workspace.setup.payload = 0;
  return workspace.tree();
}

double gyration_radius(const Dense& pseudo) {
  const double mass = pseudo(3, 3);
  return mass > 0 ? std::sqrt(std::max(pseudo.trace() / mass - 1, 0.0)) : 0;
}

/// How far the robot could reach.
double size_of(const Tree& tree, const std::vector<Body>& bodies) {
  std::vector<double> reach;
  reach.reserve(tree.links.size());
  for (const Link& link : tree.links)
    reach.push_back(link.parent < 0 ? 0
                                    : reach[link.parent] + glm::length(link.origin.translation));
  double size = std::max(std::ranges::max(reach), 0.1);
  for (const Body& body : bodies) size = std::max(size, gyration_radius(body.pseudo(tree)));
  return size;
}

}  // namespace

Unknowns::Unknowns(const Workspace& workspace, const Evidence& evidence, bool is_payload,
                   bool with_rotors)
    : workspace_(workspace),
      is_payload_(is_payload),
      tree_(unloaded_tree(workspace)),
      own_(tree_.velocity_count) {
  const double size = size_of(tree_, bodies_);
  double mass = 0;
  for (const Body& body : bodies_) mass += body.pseudo(tree_)(3, 3);
  // The model may have no masses, or token ones.
  for (const Coordinate& coordinate : velocity_coordinates(tree_, tree_.independent_joints())) {
    const double lever = coordinate.is_length ? 1 : size / 4;
    mass = std::max(mass, evidence.usual(coordinate.index).torque / lever / 10);
  }
  is_payload_ ? add_payload(0.2 * mass, 0.1 * size) : add_links(evidence, 0.05 * mass, 0.08 * size);
  add_joints(evidence, with_rotors);
  add_offsets(evidence);
  add_model();
}

std::vector<double> Unknowns::model_values() const {
  std::vector<double> values(size());
  std::ranges::transform(all_, values.begin(), &Unknown::model);
  return values;
}

void Unknowns::add_body(const std::string& name, int link, const Dense& pseudo, double mass,
                        double length) {
  const BodyParameters model = parameters_of(pseudo);
  for (size_t k = 0; k < body_size; ++k) {
    const int order = k == 0 ? 0 : k < 4 ? 1 : 2;
    all_.push_back({name + '.' + body_names[k], std::array{"kg", "kg·m", "kg·m²"}[order], link,
                    model[k], std::max(mass, model[0]) * std::pow(length, order)});
  }
  ++body_count_;
}

void Unknowns::add_links(const Evidence& evidence, double least_mass, double least_length) {
  for (const Body& body : bodies_) {
    const Dense pseudo = body.pseudo(tree_);
    double length = std::max(gyration_radius(pseudo), least_length);
    for (const int child : tree_.children(body.link()))
      length = std::max(length, glm::length(tree_.links[child].origin.translation) / 2);
    // A still finger is one with its hand, and must not take up the hand's error.
    const Link& link = tree_.links[body.link()];
    add_body(link.name, body.link(), pseudo,
             evidence.moves_at_all(link.joint) ? least_mass : 1e-3 * least_mass, length);
  }
  for (size_t k = 0; k < size(); ++k) shared_.push_back({k, k, all_[k].scale});
}

void Unknowns::add_payload(double mass, double length) {
  const int tool = workspace_.setup.tool;
  add_body("payload", tool, pseudo_inertia({.mass = workspace_.setup.payload}), mass, length);
  for (size_t body = 0; body < bodies_.size(); ++body) {
    const auto member = std::ranges::find(bodies_[body].members, tool, &Body::Member::link);
    if (member == bodies_[body].members.end()) continue;
    for (size_t k = 0; k < body_size; ++k) {
      BodyParameters unit{};
      unit[k] = all_[k].scale;
      const BodyParameters felt = parameters_of(placed(member->placement, pseudo_inertia(unit)));
      for (size_t i = 0; i < body_size; ++i) shared_.push_back({body * body_size + i, k, felt[i]});
    }
    return;
  }
  throw Error(
      "No joint moves the tool, {}, so no torque shows its payload. Choose another with --frame.",
      tree_.links[tool].name);
}

void Unknowns::add_joints(const Evidence& evidence, bool with_rotors) {
  const double strongest = evidence.strongest_torque();
  for (const Body& body : bodies_) {
    const Joint& joint = tree_.links[body.link()].joint;
    if (joint.type == JointType::floating) continue;
    const Usual usual = evidence.usual(joint.v_index);
    for (const Extra extra : {speed, direction, acceleration}) {
      if (extra == acceleration && (!with_rotors || joint.velocity_count() != 1)) continue;
      const JointParameter& kind = joint_parameters[extra];
      const double rate = std::array{usual.speed, 1.0, usual.acceleration}[extra];
      const double scale = std::max(std::max(usual.torque, 1e-3 * strongest) / std::max(rate, 0.1),
                                    joint.*kind.member);
      for (int k = 0; k < joint.velocity_count(); ++k)
        own_[joint.v_index + k].push_back(
            {bodies_.size() * body_size + extra, size(), scale * gearing(joint, extra)});
      all_.push_back({joint.name + '.' + kind.name,
                      joint.type == JointType::prismatic ? kind.slider_unit : kind.hinge_unit,
                      body.link(), joint.*kind.member, scale, extra});
    }
  }
}

void Unknowns::add_offsets(const Evidence& evidence) {
  // A sensor's zero is off by a share of its range, however little its own joint bears.
  const double scale = 0.1 * evidence.strongest_torque();
  for (const int link : tree_.independent_joints()) {
    for (const auto& [k, name, is_length] : velocity_coordinates(tree_, std::array{link})) {
      if (evidence.count_of(k) == 0) continue;
      own_[k].push_back({bodies_.size() * body_size + constant, size(), scale});
      all_.push_back({name + ".offset", is_length ? "N" : "N·m", link, 0, scale, constant, k});
    }
  }
}

void Unknowns::add_model() {
  const Tree loaded = workspace_.tree();
  const size_t extras = bodies_.size() * body_size;
  for (size_t column = 0; const Body& body : bodies_) {
    for (const double value : parameters_of(body.pseudo(loaded)))
      shared_.push_back({column++, size(), value});
    const Joint& joint = loaded.links[body.link()].joint;
    for (int k = 0; k < joint.velocity_count(); ++k) {
      for (const Extra extra : {speed, direction, acceleration}) {
        own_[joint.v_index + k].push_back(
            {extras + extra, size(),
             joint.*joint_parameters[extra].member * gearing(joint, extra)});
      }
    }
  }
  shared_.push_back({extras + torque, size(), -1});
}

Dense Unknowns::reduce(const Dense& squares, size_t coordinate) const {
  std::vector<Term> terms = shared_;
  terms.insert(terms.end(), own_[coordinate].begin(), own_[coordinate].end());
  Dense reduced{size() + 1, size() + 1};
  for (const Term& right : terms) {
    for (const Term& left : terms)
      reduced(left.unknown, right.unknown) +=
          left.factor * right.factor * squares(left.column, right.column);
  }
  return reduced;
}

void Unknowns::set_links(Setup& setup, std::span<const double> values) const {
  const auto set = [&](int link, const Inertial& inertial) {
    if (inertial == tree_.links[link].inertial) return;
    setup.link_inertials[link] = inertial;
    setup.link_masses.erase(link);
  };
  for (int link = 0; link < std::ssize(tree_.links); ++link) {
    const Inertial& own = tree_.links[link].inertial;
    if (!is_possible(own.inertia)) set(link, mended(own));
  }
  for (size_t first = 0; const Body& body : bodies_) {
    const auto found = values.subspan(first, body_size);
    const auto unknowns =
        std::span(all_).subspan(std::exchange(first, first + body_size), body_size);
    if (std::ranges::equal(found, unknowns, {}, {}, &Unknown::model)) continue;
    Dense ball = unknowns.back().scale * Dense::identity(4);
    ball(3, 3) = unknowns.front().scale;
    const std::vector<Inertial> shares = body.share_out(tree_, pseudo_inertia(found), ball);
    for (size_t i = 0; i < shares.size(); ++i) set(body.members[i].link, shares[i]);
  }
}

/// The setup's payload is a point at the tool's origin. Any other becomes a part of that link.
void Unknowns::set_payload(Setup& setup, std::span<const double> values) const {
  const bool is_point = std::ranges::count(values.subspan(1, body_size - 1), 0) == body_size - 1;
  setup.payload = is_point ? values[0] : 0;
  if (is_point) return;
  setup.link_inertials[setup.tool] = mended(
      inertial_of(pseudo_inertia(tree_.links[setup.tool].inertial) + pseudo_inertia(values)));
  setup.link_masses.erase(setup.tool);
}

Setup Unknowns::setup_with(std::span<const double> values) const {
  Setup setup = workspace_.setup;
  is_payload_ ? set_payload(setup, values) : set_links(setup, values);
  for (size_t k = body_count_ * body_size; k < size(); ++k) {
    const Unknown& unknown = all_[k];
    if (values[k] == unknown.model || unknown.is_offset()) continue;
    if (unknown.extra == acceleration) {
      setup.rotor_inertias[unknown.link] = values[k];
      continue;
    }
    const Joint& joint = tree_.links[unknown.link].joint;
    JointLosses& losses =
        setup.joint_losses.try_emplace(unknown.link, joint.damping, joint.friction).first->second;
    (unknown.extra == speed ? losses.damping : losses.friction) = values[k];
  }
  return setup;
}

void add_losses(const Tree& tree, std::span<const double> v, std::span<const double> directions,
                std::span<double> tau) {
  for (const Link& link : tree.links) {
    const Joint& joint = link.joint;
    const double damping = joint.damping * gearing(joint, speed);
    const double friction = joint.friction * gearing(joint, direction);
    for (int k = joint.v_index; k < joint.v_index + joint.velocity_count(); ++k) {
      for (size_t i = k; i < tau.size(); i += tree.velocity_count)
        tau[i] += damping * v[i] + friction * directions[i];
    }
  }
}

}  // namespace kinescope::identification
