#include "engine/robot/urdf.hpp"

#include <console_bridge/console.h>
#include <glm/geometric.hpp>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <mutex>
#include <sstream>

#include "engine/robot/urdf_order.hpp"
#include "engine/robot/urdf_outlines.hpp"
#include "engine/robot/urdf_tidy.hpp"
#include "engine/robot/urdf_visuals.hpp"
#include "kernels/runtime/error.hpp"

namespace kinescope {
namespace {

using Kind = ModelProblem::Kind;

/// urdfdom logs an error, drops the rest of that link and carries on. Here that is a refusal.
urdf::ModelInterfaceSharedPtr parse_strictly(const XmlFile& file) {
  struct Log : console_bridge::OutputHandler {
    std::string errors;
    void log(const std::string& text, console_bridge::LogLevel level, const char*, int) override {
      if (level >= console_bridge::CONSOLE_BRIDGE_LOG_ERROR) errors += " " + text;
    }
  };
  static std::mutex mutex;
  static Log log;

  std::ostringstream text;
  file.root().print(text, "", pugi::format_raw);
  const std::scoped_lock lock(mutex);
  log.errors.clear();
  console_bridge::useOutputHandler(&log);
  auto model = urdf::parseURDF(text.str());
  console_bridge::restorePreviousOutputHandler();
  if (!model || !log.errors.empty()) throw Error("{}:{}", file.path().string(), log.errors);
  return model;
}

Inertial inertial_of(const urdf::Link& link) {
  if (!link.inertial) return {};
  const urdf::Inertial& given = *link.inertial;
  const auto [axes, centre] = placement_of(given.origin);
  const glm::dmat3 tensor(given.ixx, given.ixy, given.ixz, given.ixy, given.iyy, given.iyz,
                          given.ixz, given.iyz, given.izz);
  return {given.mass, centre, axes * tensor * glm::transpose(axes)};
}

JointType type_of(const urdf::Joint& joint, pugi::xml_node element) {
  if (element.attribute("spherical").as_bool()) return JointType::spherical;
  // clang-format off
  switch (joint.type) {
    case urdf::Joint::REVOLUTE: return JointType::revolute;
    case urdf::Joint::CONTINUOUS: return JointType::continuous;
    case urdf::Joint::PRISMATIC: return JointType::prismatic;
    case urdf::Joint::PLANAR: return JointType::planar;
    case urdf::Joint::FLOATING: return JointType::floating;
    default: return JointType::fixed;
  }
  // clang-format on
}

class Reader {
 public:
  Reader(XmlFile& file, const LoadOptions& options) : file_(file), options_(options) {}

  Robot read() {
    auto outlines = read_outlines(file_);
    DroppedVisuals dropped = tidy_urdf(file_);
    elements_ = order_links(file_);
    model_ = parse_strictly(file_);
    robot_.name = model_->getName();
    robot_.path = std::filesystem::absolute(file_.path()).lexically_normal();

    for (const LinkElements& elements : elements_) links().push_back(read_link(elements));
    for (int i = 1; i < std::ssize(links()); ++i) links()[i].joint.mimic = read_mimic(i);
    if (options_.floating) free_base();
    robot_.tree.number_coordinates();

    robot_.limits.resize(robot_.tree.velocity_count);
    for (int i = 1; i < std::ssize(links()); ++i) {
      const Joint& joint = links()[i].joint;
      if (joint.velocity_count() == 1)
        narrow_limits(robot_.limits[joint.v_index], read_limits(i), joint);
    }
    for (int i = 1; i < std::ssize(links()); ++i) {
      check_follower(i);
      read_losses(i);
    }
    for (int i = 0; i < std::ssize(links()); ++i) {
      for (Outline& outline : outlines[elements_[i].link])
        robot_.outlines.emplace_back(std::move(outline)).link = i;
      for (std::string& text : dropped[elements_[i].link])
        robot_.problems.push_back({Kind::shape, i, std::move(text)});
    }
    robot_.allowed_pairs = read_filter_groups(file_, robot_.tree);
    if (options_.visuals) load_visuals(*model_, options_.package_paths, robot_);
    return std::move(robot_);
  }

 private:
  std::vector<Link>& links() { return robot_.tree.links; }
  const urdf::Joint& source(int link) { return *model_->getJoint(links()[link].joint.name); }

  void warn(Kind kind, int link, const std::string& text) {
    robot_.problems.push_back(
        {kind, link, formatted("{}: {}", file_.where(elements_[link].joint), text)});
  }

  Link read_link(const LinkElements& elements) const {
    const urdf::Link& given = *model_->getLink(name_of(elements.link));
    Link link{.name = given.name, .parent = elements.parent, .inertial = inertial_of(given)};
    if (link.inertial.mass < 0)
      throw Error("{}: its mass is negative.", file_.where(elements.link));
    if (!given.parent_joint) return link;

    const urdf::Joint& joint = *given.parent_joint;
    link.origin = placement_of(joint.parent_to_joint_origin_transform);
    link.joint = {.name = joint.name, .type = type_of(joint, elements.joint)};
    if (link.joint.type == JointType::fixed || link.joint.has_quaternion()) return link;
    const glm::dvec3 axis(joint.axis.x, joint.axis.y, joint.axis.z);
    if (glm::length(axis) < 1e-12) {
      throw Error("{}: its axis has no length. Give a direction, such as xyz=\"0 0 1\".",
                  file_.where(elements.joint));
    }
    link.joint.axis = glm::normalize(axis);
    return link;
  }

  /// The joint that a <mimic> names, if both can be coupled.
  std::optional<int> leader_of(int link) {
    if (!source(link).mimic || links()[link].joint.velocity_count() != 1) return std::nullopt;
    const std::optional<int> leader = robot_.tree.find_joint(source(link).mimic->joint_name);
    return leader && links()[*leader].joint.velocity_count() == 1 ? leader : std::nullopt;
  }

  /// Follows a chain of followers to its independent joint.
  std::optional<Mimic> read_mimic(int link) {
    Mimic mimic{.leader = link};
    for (size_t steps = 0; const std::optional<int> leader = leader_of(mimic.leader); ++steps) {
      if (steps > links().size()) {
        throw Error("{}: the joints that it mimics form a cycle, so none has a value.",
                    file_.where(elements_[link].joint));
      }
      const urdf::JointMimic& step = *source(mimic.leader).mimic;
      mimic = {*leader, mimic.multiplier * step.multiplier,
               mimic.multiplier * step.offset + mimic.offset};
    }
    if (mimic.leader != link) return mimic;
    if (source(link).mimic) {
      warn(Kind::joint, link,
           formatted("it cannot mimic '{}', as both must be hinges or sliders of this "
                     "robot. It moves on its own.",
                     source(link).mimic->joint_name));
    }
    return std::nullopt;
  }

  void check_follower(int link) {
    const Joint& joint = links()[link].joint;
    if (!joint.mimic || joint.type == JointType::continuous) return;
    const Limits& leader = robot_.limits[joint.v_index];
    const urdf::JointLimits& own = *source(link).limits;
    const auto [low, high] =
        std::minmax({joint.multiplier() * leader.lower, joint.multiplier() * leader.upper});
    constexpr double slack = 1e-6;
    if (own.lower < own.upper && (low + joint.mimic->offset < own.lower - slack ||
                                  high + joint.mimic->offset > own.upper + slack)) {
      warn(Kind::limits, link,
           "its range contradicts that of the joint that it mimics, and is not kept.");
    }
  }

  void read_losses(int link) {
    const auto& given = source(link).dynamics;
    if (!given) return;
    if (given->damping < 0 || given->friction < 0)
      warn(Kind::joint, link, "its negative damping or friction is taken as none.");
    links()[link].joint.damping = std::max(given->damping, 0.0);
    links()[link].joint.friction = std::max(given->friction, 0.0);
  }

  void free_base() {
    if (robot_.tree.floats()) return;
    std::string name = "root_joint";
    while (robot_.tree.find_joint(name)) name += '_';
    links().front().joint = {.name = name, .type = JointType::floating};
  }

  Limits read_limits(int link) {
    const urdf::Joint& joint = source(link);
    const pugi::xml_node element = elements_[link].joint.child("limit");
    const auto extension = [&](const char* name) {
      const std::vector<double> values = file_.numbers(element, name);
      return rate_limit(values.empty() ? 0 : values[0]);
    };
    if (std::ranges::any_of(std::array{joint.limits->velocity, joint.limits->effort},
                            [](double value) { return value < 0 && value != -1; })) {
      warn(Kind::limits, link, "it has a negative velocity or effort. The magnitude is used.");
    }
    Limits limits{
        .velocity = rate_limit(joint.limits->velocity),
        .acceleration = std::min(extension("drake:acceleration"), extension("acceleration")),
        .jerk = extension("jerk"),
        .effort = rate_limit(joint.limits->effort)};
    if (joint.type == urdf::Joint::CONTINUOUS) return limits;

    if (joint.limits->lower > joint.limits->upper) {
      warn(Kind::limits, link,
           "its lower limit is above its upper one. They are used the other way round.");
    }
    narrow_range(limits, joint.limits->lower, joint.limits->upper);
    if (const auto& soft = joint.safety; soft && soft->soft_lower_limit < soft->soft_upper_limit) {
      narrow_range(limits, soft->soft_lower_limit, soft->soft_upper_limit);
    }
    return limits;
  }

  XmlFile& file_;
  const LoadOptions& options_;
  std::vector<LinkElements> elements_;
  urdf::ModelInterfaceSharedPtr model_;
  Robot robot_;
};

}  // namespace

Robot read_urdf(XmlFile& file, const LoadOptions& options) { return Reader(file, options).read(); }

}  // namespace kinescope
