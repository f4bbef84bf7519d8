#include "engine/simulation/footing.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <ranges>

#include "engine/robot/summary.hpp"

namespace kinescope {
namespace {

struct Candidate {
  LinkPoint own;
  glm::dvec3 at_home;
};

glm::dvec3 in_world(std::span<const double> poses, const LinkPoint& own) {
  return placement_in(poses, own.link) * own.point;
}

/// By the link that moves them, for all that a floating joint carries.
std::map<int, std::vector<Candidate>> candidates_of(const Robot& robot) {
  const std::vector<Link>& links = robot.tree.links;
  const std::vector<double> poses = link_poses_at(robot.tree, robot.home);
  std::vector<int> mover(links.size(), -1);
  for (int i = 0; i < std::ssize(links); ++i) {
    const int above = links[i].parent < 0 ? -1 : mover[links[i].parent];
    const JointType type = links[i].joint.type;
    mover[i] = type == JointType::floating || (above >= 0 && type != JointType::fixed) ? i : above;
  }
  std::map<int, std::vector<Candidate>> bodies;
  const auto add = [&](const LinkPoint& own) {
    if (mover[own.link] >= 0) bodies[mover[own.link]].push_back({own, in_world(poses, own)});
  };
  for (const Shape& shape : robot.visuals) {
    for (const Vertex& vertex : shape.vertices) add({shape.link, vertex.position});
  }
  for (int link = 0; robot.visuals.empty() && link < std::ssize(links); ++link) add({link});
  return bodies;
}

Candidate farthest(std::span<const Candidate> all, const glm::dvec3& way) {
  return std::ranges::max(all, {},
                          [&](const Candidate& one) { return glm::dot(one.at_home, way); });
}

}  // namespace

Footing find_footing(const Robot& robot) {
  const auto bodies = candidates_of(robot);
  Bounds whole;
  for (const Candidate& one : bodies | std::views::values | std::views::join)
    whole.include(one.at_home);
  const double size = glm::distance(whole.low, whole.high);

  Footing footing;
  for (const auto& [link, all] : bodies) {
    // Each point costs as much as a link does, so those close to another are left out.
    std::vector<glm::dvec3> taken;
    const auto take = [&](const Candidate& one) {
      const auto is_near = [&](const glm::dvec3& other) {
        return glm::distance(other, one.at_home) <= 0.025 * size;
      };
      if (std::ranges::any_of(taken, is_near)) return;
      taken.push_back(one.at_home);
      footing.points.push_back(one.own);
    };
    Bounds box;
    for (const Candidate& one : all) box.include(one.at_home);
    const glm::dvec3 extent = glm::max(box.high - box.low, 1e-9);
    const auto take_corners = [&](std::span<const Candidate> of, double up) {
      for (const double x : {-1, 1}) {
        for (const double y : {-1, 1}) take(farthest(of, glm::dvec3(x, y, up) / extent));
      }
    };

    const bool stands = box.low.z <= whole.low.z + 0.03 * size;
    if (stands) {
      std::vector<Candidate> sole;
      std::ranges::copy_if(all, std::back_inserter(sole), [&](const Candidate& one) {
        return one.at_home.z <= box.low.z + 0.002 * size;
      });
      take_corners(sole, 0);
      footing.sole_links.insert(footing.sole_links.end(), taken.size(), link);
    }
    // A robot of few bodies can afford to follow their curves. These ways lie on a golden spiral.
    for (int k = 0, ways = bodies.size() <= 5 ? 120 / bodies.size() : 0; k < ways; ++k) {
      const double z = (2 * k + 1.0) / ways - 1;
      const double level = std::sqrt(1 - z * z);
      take(farthest(
          all,
          glm::dvec3(level * std::cos(2.39996 * k), level * std::sin(2.39996 * k), z) / extent));
    }
    if (robot.tree.links[link].joint.type == JointType::floating ||
        glm::length(extent) > 0.4 * size) {
      for (const double up : {-1, 1}) take_corners(all, up);
    } else if (stands || glm::length(extent) > 0.08 * size) {
      const auto opposite = [&](const Candidate& from) {
        return std::ranges::max(all, {}, [&](const Candidate& one) {
          return glm::distance(one.at_home, from.at_home);
        });
      };
      const Candidate end = opposite(all[0]);
      take(end);
      take(opposite(end));
    }
  }
  return footing;
}

double clearance(const Tree& tree, const Footing& footing, const std::vector<double>& q) {
  const std::vector<double> poses = link_poses_at(tree, q);
  double lowest = unlimited;
  for (const LinkPoint& own : footing.points) lowest = std::min(lowest, in_world(poses, own).z);
  return lowest;
}

}  // namespace kinescope
