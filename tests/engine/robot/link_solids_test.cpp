#include "engine/robot/link_solids.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>

#include "engine/robot/gallery.hpp"
#include "engine/robot/load_robot.hpp"
#include "kernels/collision/mesh.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace kinescope::test {
namespace {

using Catch::Approx;
using Pairs = std::set<std::pair<int, int>>;

/// A chain of links a, b, c and d. The first has `shapes`.
Robot chain(const ScratchFolder& folder, const std::string& shapes, const std::string& more = "") {
  std::string text = formatted("<robot name='chain'>\n<link name='a'>{}</link>{}", shapes, more);
  for (const char link : {'b', 'c', 'd'}) {
    text += formatted(
        "<link name='{0}'/><joint name='{0}' type='continuous'><parent link='{1:c}'/>"
        "<child link='{0}'/></joint>",
        link, link - 1);
  }
  return load_robot(folder.write("chain.urdf", text + "</robot>"), {.visuals = false});
}

std::string element(const char* kind, const std::string& shape) {
  return formatted("<{0}><geometry>{1}</geometry></{0}>", kind, shape);
}

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const glm::uvec3& corners : mesh.triangles()) {
    const auto& at = mesh.vertices();
    volume += glm::dot(at[corners.x], glm::cross(at[corners.y], at[corners.z])) / 6;
  }
  return volume;
}

TEST_CASE("A link's solids are its collision shapes, as they are") {
  const LinkSolids link = read_link_solids(chain(
      ScratchFolder(),
      "<collision><origin xyz='1 2 3' rpy='0 0.5 0'/><geometry><box size='1 2 .5'/></geometry>"
      "</collision><collision/>" +
          element("collision", "<drake:capsule radius='0.1' length='0.4'/>") +
          element("collision", "<cylinder radius='0.2' length='0.3'/>") +
          element("visual", "<sphere radius='9'/>")))[0];
  CHECK(link.solids == std::vector<Solid>{{.form = Form::box,
                                           .placement = {rotation_from_rpy({0, 0.5, 0}), {1, 2, 3}},
                                           .size = {1, 2, 0.5}},
                                          {.form = Form::capsule, .radius = 0.1, .length = 0.4},
                                          {.form = Form::cylinder, .radius = 0.2, .length = 0.3}});
  CHECK((!link.is_visual && link.problem.empty()));
}

TEST_CASE("A link's collision mesh is scaled, and faces outward in a mirror") {
  const ScratchFolder folder;
  folder.write("wedge.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl red\nf 1 3 2\nf 1 2 4\n"
               "usemtl blue\nf 1 4 3\nf 2 3 4\n");
  const std::string mirrored = element("collision", "<mesh filename='wedge.obj' scale='2 -3 1'/>");
  const std::vector<Solid> solids = read_link_solids(chain(
      folder, mirrored + mirrored + element("collision", "<mesh filename='wedge.obj'/>")))[0]
                                        .solids;
  REQUIRE(solids.size() == 3);
  CHECK(solids[0].mesh == solids[1].mesh);
  CHECK((solids[0].mesh->is_closed() && solids[0].mesh->vertices().size() == 4));
  CHECK(volume_of(*solids[0].mesh) == Approx(1));
  CHECK(volume_of(*solids[2].mesh) == Approx(1.0 / 6));
}

TEST_CASE("A link's visuals stand in for a collision shape that cannot be read, or that is told") {
  const auto [shape, cause] = GENERATE(table<std::string, std::string>({
      {"<drake:ellipsoid a='1' b='2' c='3'/>", "chain.urdf:2: link 'a': <drake:ellipsoid>"},
      {"<mesh filename='gone.stl'/>", "gone.stl"},
      {"<box size='1 2'/>", "3 numbers"},
      {"<sphere radius='-1'/>", "negative"},
      {"<sphere radius='big'/>", "big"},
  }));
  const auto link_with = [&](const std::string& visual) {
    return read_link_solids(chain(ScratchFolder(), element("collision", shape) + visual,
                                  "<link name='e'>" + element("visual", "<sphere radius='1'/>") +
                                      "</link><joint name='e' type='fixed'><parent link='d'/>"
                                      "<child link='e'/></joint>"))[0];
  };
  const LinkSolids drawn = link_with(element("visual", "<sphere radius='2'/>"));
  CHECK((drawn.is_visual && drawn.problem.empty() && drawn.solids.at(0).radius == 2));
  CHECK_THAT(drawn.passed_over, says(cause));
  CHECK_THAT(link_with("").problem, says(cause));
}

TEST_CASE("Allowed pairs come from the SRDF, in MoveIt's order") {
  const ScratchFolder folder;
  folder.write("chain.srdf", R"(<robot name="chain">
    <disable_collisions link1="c" link2="a"/><disable_collisions link1="c" link2="b"/>
    <enable_collisions link1="a" link2="c"/><enable_collisions link1="d" link2="b"/>
    <disable_default_collisions link="d"/><disable_collisions link1="a" link2="gone"/></robot>)");
  CHECK(chain(folder, "").allowed_pairs == Pairs{{0, 2}, {1, 2}, {0, 3}, {2, 3}});
}

TEST_CASE("Allowed pairs come from Drake's filter groups") {
  const Robot robot = chain(ScratchFolder(), "", R"(
    <drake:collision_filter_group name="ends">
      <drake:member link="a"/><drake:member_group name="tip"/>
      <drake:ignored_collision_filter_group name="middle"/>
    </drake:collision_filter_group>
    <drake:collision_filter_group name="tip">
      <drake:member link="d"/><drake:member_group name="ends"/>
    </drake:collision_filter_group>
    <drake:collision_filter_group name="middle"><drake:member link="b"/></drake:collision_filter_group>
    <drake:collision_filter_group name="off" ignore="true">
      <drake:member link="a"/><drake:member link="c"/>
      <drake:ignored_collision_filter_group name="off"/>
    </drake:collision_filter_group>)");
  CHECK(robot.allowed_pairs == Pairs{{0, 1}, {1, 2}, {2, 3}, {1, 3}});
}

TEST_CASE("Every link of every gallery robot has the solids that it should") {
  for (const GalleryEntry& entry : gallery()) {
    CAPTURE(entry.name);
    for (const LinkSolids& link :
         read_link_solids(load_robot(entry.name, {.visuals = false, .settles_home = false}))) {
      CAPTURE(link.problem, link.passed_over);
      CHECK((link.problem.empty() && link.passed_over.empty()));
    }
  }
}

}  // namespace
}  // namespace kinescope::test
