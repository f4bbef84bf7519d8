#include <catch2/generators/catch_generators.hpp>
#include <glm/geometric.hpp>

#include "engine/compute/compute_options.hpp"
#include "engine/robot/primitives.hpp"
#include "engine/robot/summary.hpp"
#include "engine/scene/scene_file.hpp"
#include "engine/sensing/mounting.hpp"
#include "engine/sensing/scan.hpp"
#include "kernels/collision/mesh.hpp"
#include "kernels/rays/embree.hpp"
#include "tests/support/command.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/solids.hpp"

namespace kinescope::test {
namespace {

/// A robot of one link, with those visuals.
std::shared_ptr<const Robot> statue(std::vector<Shape> visuals = {}) {
  return std::make_shared<Robot>(Robot{.source = std::make_shared<RobotSource>(),
                                       .tree = {.links = {Link{}}},
                                       .visuals = std::move(visuals)});
}

Capture look(Device device, const Sensor& sensor, const std::vector<Solid>& solids,
             const std::shared_ptr<const Robot>& robot = statue()) {
  Scene scene;
  for (const Solid& solid : solids) scene.objects.push_back({.solids = {solid}});
  Rig rig(ComputeOptions().config(device));
  rig.arrange(robot, scene, link_poses_at(robot->tree, {}));
  return rig.cast(sensor);
}

const Placement askew{rotation_from_rpy({0.3, -0.2, 0.5}), {0.1, -0.2, 0.7}};
const rays::Lidar all_round{
    .channels = 61, .columns = 203, .fan = {.lowest = -1.5, .highest = 1.5}, .near = 0, .far = 30};

glm::dvec3 beam_of(const rays::Lidar& lidar, int column, int row) {
  const double azimuth = lidar.fan.across * ((column + 0.5) / lidar.columns - 0.5);
  const double elevation =
      std::lerp(lidar.fan.lowest, lidar.fan.highest, row / (lidar.channels - 1.0));
  return {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
          std::sin(elevation)};
}

/// `expected` gives a beam's range and intensity from its direction in the world, or zeros.
template <class Expected>
void check_returns(Device device, const Solid& solid, Expected expected) {
  Plain returns(look(device, {.optics = all_round, .placement = askew}, {solid}).source);
  int hits = 0, wrong = 0;
  returns.for_each_pixel([&](int x, int y) {
    const auto [range, intensity] = expected(askew.rotation * beam_of(all_round, x, y));
    // A grazing ray's range is ill conditioned.
    if (range > 0 && intensity < 0.05) return;
    hits += range > 0;
    wrong += !(std::abs(returns.at(x, y) - range) <= 2e-5 * range &&
               std::abs(returns.at(x, y, 1) - intensity) < 1e-4);
  });
  CHECK(hits > 200);
  CHECK(wrong == 0);
}

DEVICE_TEST("Ranges match the closed forms of a plane, a sphere and a box") {
  using Return = std::pair<double, double>;
  const glm::dvec3 eye = askew.translation;
  check_returns(device, {Form::plane}, [&](const glm::dvec3& ray) {
    const double range = -eye.z / ray.z;
    return range > 0 && range < all_round.far ? Return(range, -ray.z) : Return();
  });

  const glm::dvec3 centre(2, 1, 0.5);
  const bool is_cloud = GENERATE(false, true);
  const Solid cloud{.form = Form::cloud,
                    .radius = 1.2,
                    .mesh = std::make_shared<Mesh>(std::vector{glm::vec3(centre / 2.0)}),
                    .scale = 2};
  check_returns(device, is_cloud ? cloud : sphere(1.2, centre), [&](const glm::dvec3& ray) {
    const double along = glm::dot(centre - eye, ray);
    const double root = std::sqrt(along * along - glm::dot(centre - eye, centre - eye) + 1.44);
    return along > root ? Return(along - root, root / 1.2) : Return();
  });

  // From inside, where a ray leaves by the first wall that it reaches.
  const glm::dvec3 half(3, 2, 1);
  const Placement turned{rotation_from_rpy({0.1, 0.2, 0.3})};
  check_returns(
      device, is_cloud ? box_mesh(2.0 * half, turned) : box(2.0 * half, turned),
      [&](const glm::dvec3& ray) {
        const glm::dvec3 from = inverse(turned) * eye, along = inverse(turned) * ray;
        Return first(HUGE_VAL, 0);
        for (const int k : {0, 1, 2})
          first = std::min(
              first, {(std::copysign(half[k], along[k]) - from[k]) / along[k], std::abs(along[k])});
        return first;
      });
}

DEVICE_TEST("Rays stop at each primitive's first surface, as marching by its distance does") {
  const Form form = GENERATE(Form::box, Form::cylinder, Form::capsule);
  const bool is_box = form == Form::box;
  const Solid solid{form,
                    {rotation_from_rpy({1, 0.7, 0.2}), {1.5, 0.4, 0.3}},
                    is_box ? glm::dvec3(1, 0.6, 1.4) : glm::dvec3(0),
                    is_box ? 0 : 0.5,
                    is_box ? 0 : 1.1};
  const auto distance = [&](const glm::dvec3& point) {
    const glm::dvec3 p = glm::abs(inverse(solid.placement) * point);
    if (form == Form::capsule) return std::hypot(p.x, p.y, std::max(p.z - 0.55, 0.0)) - 0.5;
    const glm::dvec3 beyond =
        is_box ? p - solid.size / 2.0 : glm::dvec3(std::hypot(p.x, p.y) - 0.5, -1, p.z - 0.55);
    return std::max({beyond.x, beyond.y, beyond.z});
  };
  check_returns(device, solid, [&](const glm::dvec3& ray) {
    const auto gap_at = [&](double range) { return distance(askew.translation + range * ray); };
    double range = 0;
    while (range < 4 && gap_at(range) > 1e-10) range += gap_at(range);
    return range < 4 ? std::pair(range, (gap_at(range - 1e-6) - gap_at(range)) / 1e-6)
                     : std::pair(0.0, 0.0);
  });
}

DEVICE_TEST("No ray slips between triangles, even when it is aimed at their corners") {
  // Pixels look at the corners and the edges' middles of this sheet, which fills the view.
  constexpr int cells = 128;
  std::vector<glm::vec3> corners;
  std::vector<glm::uvec3> triangles;
  for (int i = 0; i < (cells + 1) * (cells + 1); ++i) {
    const int column = i % (cells + 1), row = i / (cells + 1);
    corners.push_back((1 + 0.003F * (i % 5)) *
                      glm::vec3(1, 2.0 * column / cells - 1, 2.0 * row / cells - 1));
    if (column == 0 || row == 0) continue;
    triangles.insert(triangles.end(), {glm::uvec3(i, i - 1, i - cells - 2),
                                       glm::uvec3(i, i - cells - 2, i - cells - 1)});
  }
  const Placement placement =
      GENERATE(Placement{}, askew, Placement{askew.rotation, {300, -200, 50}});
  const int pixels = 2 * cells - 1;
  const rays::Camera camera{pixels, pixels, 2 * std::atan(pixels / (2.0 * cells))};
  const Solid sheet{.form = Form::mesh,
                    .placement = placement,
                    .mesh = std::make_shared<Mesh>(corners, triangles)};
  const Plain depths(look(device, {.optics = camera, .placement = placement}, {sheet}).depth);
  CHECK(std::ranges::count_if(depths.numbers,
                              [](double depth) { return !(depth > 0.999 && depth < 1.013); }) == 0);

  const Plain returns(look(device,
                           {.optics = rays::Lidar{512, 1024, all_round.fan}, .placement = askew},
                           {}, statue({capsule_shape(1, 1)}))
                          .source);
  CHECK(std::ranges::count(returns.numbers, 0) == 0);
}

DEVICE_TEST("Ranges keep their digits on a map's coordinates") {
  const glm::dvec3 site(5e5 + 0.1, 5e6 + 0.2, 1.5);
  const std::vector solids{box_mesh({1, 1, 1}, {.translation = site + glm::dvec3(2.03, 0, 0)}),
                           Solid{Form::plane}};
  for (const auto& [pitch, range] : {std::pair(0.0, 1.53), {std::numbers::pi / 2, 1.5}}) {
    const Sensor sensor{.optics = rays::Camera{1, 1},
                        .placement = {rotation_from_rpy({0, pitch, 0}), site}};
    CHECK(std::abs(Plain(look(device, sensor, solids).depth).numbers[0] - range) < 1e-5);
  }
}

DEVICE_TEST("The near and far limits hide what is outside them") {
  const auto middle_depth = [&](double near, double far) {
    const rays::Camera camera{.width = 1, .height = 1, .near = near, .far = far};
    return Plain(look(device, {.optics = camera},
                      {sphere(0.5, {1, 0, 0}), box_mesh({1, 1, 1}, {.translation = {3, 0, 0}})})
                     .depth)
        .numbers[0];
  };
  CHECK(std::abs(middle_depth(0.1, 9) - 0.5) < 1e-6);
  CHECK(std::abs(middle_depth(0.6, 9) - 1.5) < 1e-6);
  CHECK(std::abs(middle_depth(2.6, 9) - 3.5) < 1e-6);
  CHECK(middle_depth(1.6, 2.4) == 0);
  CHECK(Plain(look(device, {}, {}).depth).numbers == std::vector(640 * 480, 0.0));
}

DEVICE_TEST(
    "A camera sees colours and textures the right way up, and supersampling smooths edges") {
  const auto texture = std::make_shared<Image>(
      Image{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255}});
  const glm::vec3 normal(-1, 0, 0);
  const Shape poster{0,
                     {{{1, 0.5, 0.5}, normal, {0, 0}},
                      {{1, 0.5, -0.5}, normal, {0, 1}},
                      {{1, -0.5, -0.5}, normal, {1, 1}},
                      {{1, -0.5, 0.5}, normal, {1, 0}}},
                     {0, 1, 2, 0, 2, 3},
                     glm::vec4(1),
                     texture};
  const auto seen = [&](int size, int supersampling) {
    return look(device, {.optics = rays::Camera{size, size, 0.2, supersampling}}, {},
                statue({poster}));
  };
  Plain sharp(seen(2, 1).source);
  CHECK(sharp.at(0, 0, 0) > 4 * sharp.at(0, 0, 1));
  CHECK(sharp.at(1, 0, 1) > 4 * sharp.at(1, 0, 2));
  CHECK(sharp.at(0, 1, 2) > 4 * sharp.at(0, 1, 0));

  const Capture smooth = seen(1, 2);
  double light = 0;
  sharp.for_each_pixel([&](int x, int y) { light += std::pow(sharp.at(x, y), 2) / 4; });
  CHECK(std::abs(Plain(smooth.source).numbers[0] - std::sqrt(light)) < 1);
  CHECK(std::abs(Plain(smooth.depth).numbers[0] - 1) < 1e-6);
  CHECK(Plain(smooth.labels).numbers[0] == 1);
}

DEVICE_TEST("A beam's samples spread by its divergence") {
  const rays::Lidar beam{
      .channels = 1, .columns = 1, .fan = {0.1, 0, 0}, .divergence = 0.06, .beam_radius = 2};
  const Placement floor{rotation_from_rpy({0, -0.5, 0}), {2, 0, 0}};
  Plain samples(look(device, {.optics = beam}, {{Form::plane, floor}}).source);
  samples.for_each_pixel([&](int x, int y) {
    const glm::dvec3 ray =
        glm::normalize(glm::dvec3(1, glm::dvec2(x - 1, y - 1) * std::tan(0.03) * 2.0 / 3.0));
    CHECK(std::abs(samples.at(x, y) - 2 * floor.rotation[2].x / glm::dot(floor.rotation[2], ray)) <
          1e-5);
  });
}

struct Workshop {
  Workspace workspace = demo_workspace();
  std::vector<double> poses = link_poses_at(workspace.tree(), workspace.robot->home);
  Rig rig;

  explicit Workshop(Device device) : rig(ComputeOptions().config(device)) {
    workspace.scene = load_scene("table", *workspace.robot);
    arrange();
  }
  void arrange() { rig.arrange(workspace.robot, workspace.scene, poses); }
  Sensor aimed(const Optics& optics) const {
    Sensor sensor{.name = "eye", .optics = optics};
    aim_at_robot(sensor, workspace, poses);
    return sensor;
  }
};

/// Embree's own triangles, in the world. Each geometry's number is its visual's.
std::shared_ptr<RTCSceneTy> plain_embree_scene(const Robot& robot, std::span<const double> poses) {
  const auto scene = rays::new_embree_scene();
  for (unsigned number = 0; const Shape& shape : robot.visuals) {
    RTCGeometry mesh = rtcNewGeometry(rays::embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
        mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, shape.vertices.size()));
    const Placement link = placement_in(poses, shape.link);
    for (const Vertex& vertex : shape.vertices) *vertices++ = link * glm::dvec3(vertex.position);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               shape.indices.data(), 0, 12, shape.indices.size() / 3);
    rays::attach(scene.get(), mesh, number++);
  }
  rtcCommitScene(scene.get());
  return scene;
}

DEVICE_TEST("Ranges and labels are those of Embree's own triangles, on a moving robot's meshes") {
  Workshop shop(device);
  shop.workspace.scene = {};
  const Robot& robot = *shop.workspace.robot;
  const rays::Lidar lidar{400, 500, {0.7, -0.35, 0.35}};
  const Sensor sensor = shop.aimed(lidar);
  for (const double bend : {0.0, 0.6}) {
    std::vector<double> q = robot.home;
    q[1] += bend;
    shop.poses = link_poses_at(shop.workspace.tree(), q);
    shop.arrange();
    const auto scene = plain_embree_scene(robot, shop.poses);
    const Capture capture = shop.rig.cast(sensor);
    Plain found(capture.source), labels(capture.labels);
    int hits = 0, wrong_ranges = 0, wrong_labels = 0;
    found.for_each_pixel([&](int x, int y) {
      const glm::vec3 from = capture.pose.translation,
                      along = capture.pose.rotation * beam_of(lidar, x, y);
      RTCRayHit query{{from.x, from.y, from.z, 0, along.x, along.y, along.z, 0, 100, ~0U},
                      {.geomID = RTC_INVALID_GEOMETRY_ID}};
      rtcIntersect1(scene.get(), &query);
      const bool is_hit = query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
      hits += is_hit;
      wrong_ranges += std::abs(found.at(x, y) - (is_hit ? query.ray.tfar : 0)) > 2e-5;
      wrong_labels += labels.at(x, y) != (is_hit ? robot.visuals[query.hit.geomID].link + 1 : 0);
    });
    CHECK(hits > 10'000);
    // Rounding may put a ray on either side of an outline.
    CHECK(wrong_ranges < 10);
    CHECK(wrong_labels < 10);
  }
}

DEVICE_TEST("A camera's depth and a lidar's range agree on the same scene") {
  Workshop shop(device);
  // A lidar of one beam along each of some pixels' rays, which the camera's own points give.
  const Sensor camera = shop.aimed(rays::Camera{41, 31});
  const Capture image = shop.rig.cast(camera);
  const std::vector<glm::vec4> points = points_of(image);
  const Plain labels(image.labels);
  std::set<double> seen;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].w == 0) continue;
    const glm::dvec3 point(points[i]);
    const double elevation = std::asin(point.z / glm::length(point));
    const Sensor lidar{
        .optics = rays::Lidar{1, 1, {0.1, elevation, elevation}},
        .placement =
            camera.placement * Placement{rotation_from_rpy({0, 0, std::atan2(point.y, point.x)})}};
    const Capture scan = shop.rig.cast(lidar);
    CHECK(glm::distance(scan.pose * glm::dvec3(points_of(scan)[0]), image.pose * point) < 1e-4);
    CHECK(Plain(scan.labels).numbers[0] == labels.numbers[i]);
    seen.insert(labels.numbers[i]);
  }
  CHECK(seen.size() > 5);
}

DEVICE_TEST("A sensor on a link moves with it") {
  Workshop shop(device);
  const int hand = shop.workspace.setup.tool;
  shop.workspace.scene.objects = {{.solids = {{Form::plane}}}};
  shop.arrange();
  const Sensor sensor{
      .optics = rays::Camera{1, 1},
      .link = hand,
      .placement = {rotation_from_rpy({0, -std::numbers::pi / 2, 0}), {0, 0, 0.15}}};
  const Placement pose = placement_in(shop.poses, hand) * sensor.placement;
  CHECK(std::abs(Plain(shop.rig.cast(sensor).depth).numbers[0] +
                 pose.translation.z / pose.rotation[0].z) < 1e-5);
}

DEVICE_TEST("A scan becomes obstacles, without the robot or what it holds") {
  Workshop shop(device);
  const Solid ball = sphere(0.3, {0.5, 0.6, 0.3});
  shop.workspace.scene.objects = {
      {.solids = {ball}},
      {.solids = {sphere(0.1, {0, 0, 0.1})}, .holder = shop.workspace.setup.tool}};
  shop.arrange();
  const Sensor sensor = shop.aimed(
      GENERATE(Optics(rays::Camera{}), Optics(rays::Lidar{.channels = 64, .beam_radius = 2})));
  const SceneObject obstacles = scan_obstacles(shop.rig.cast(sensor));
  const std::vector<glm::vec3>& points = obstacles.solids.at(0).mesh->vertices();
  CHECK(points.size() > 500);
  CHECK(std::ranges::all_of(points, [&](const glm::dvec3& point) {
    return std::abs(glm::distance(point, ball.placement.translation) - 0.3) < 0.005;
  }));

  shop.workspace.scene = {};
  shop.arrange();
  CHECK_THROWS_WITH(scan_obstacles(shop.rig.cast(sensor)), says("eye sees nothing but the robot"));
}

TEST_CASE("A robot with no visuals is seen by its collision shapes") {
  const auto robot = std::make_shared<Robot>(load_robot("panda", {.visuals = false}));
  Workshop shop(Device::cpu);
  const Sensor sensor = shop.aimed(rays::Camera{});
  shop.rig.arrange(robot, {}, shop.poses);
  const Plain labels(shop.rig.cast(sensor).labels);
  CHECK(std::set(labels.numbers.begin(), labels.numbers.end()).size() > 8);
}

TEST_CASE("Absurd optics are refused, by the sensor's and the setting's names") {
  const auto check = [](const Optics& optics) {
    check_settings({.name = "eye", .optics = optics});
  };
  CHECK_THROWS_WITH(check(rays::Camera{.width = 1'000'000}), says("'eye'") && says("width"));
  CHECK_THROWS_WITH(check(rays::Camera{16384, 16384, 1, 2}), says("number of rays"));
  CHECK_THROWS_WITH(check(rays::Camera{.field_of_view = NAN}), says("field of view"));
  CHECK_THROWS_WITH(check(rays::Lidar{.fan = {1, 0.2, 0.1}}), says("highest elevation"));
  CHECK_THROWS_WITH(check(rays::Lidar{.near = 5, .far = 4}), says("far limit"));
  for (const Sensor& preset : sensor_presets()) {
    CHECK_NOTHROW(check_settings(preset));
    CHECK_NOTHROW(sensor::rasters_of(source_of(preset.optics), preset.chain));
  }
}

}  // namespace
}  // namespace kinescope::test
