#include "kernels/rays/scenery.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "kernels/collision/shape_record.hpp"
#include "kernels/rays/hierarchy.hpp"
#include "kernels/runtime/profiler.hpp"

namespace kinescope::rays {
namespace {

using lanes::triple_of;

Extent world_extent(const Thing& thing) {
  constexpr double horizon = 1e6;
  Solid solid = thing.solid;
  if (solid.form == Form::plane) return {solid.placement.translation, glm::dvec3(horizon)};
  if (thing.model) {
    const auto [centre, half] = thing.model->extent();
    solid = {Form::box, solid.placement * Placement{.translation = solid.scale * centre},
             2 * solid.scale * half};
  }
  return extent_of({&solid, 1});
}

std::shared_ptr<RTCSceneTy> embree_scene_of(std::span<const Thing> things,
                                            std::vector<RTCBuildPrimitive> boxes) {
  const auto scene = new_embree_scene();
  for (unsigned i = 0; i < things.size(); ++i) {
    if (!things[i].model) continue;
    const Solid& solid = things[i].solid;
    glm::mat4x3 transform(solid.scale * solid.placement.rotation);
    transform[3] = solid.placement.translation;
    RTCGeometry instance = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(instance, things[i].model->for_cpu());
    rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                            glm::value_ptr(transform));
    attach(scene.get(), instance, i);
    boxes[i].lower_x = NAN;  // Embree passes over a primitive whose box is not valid.
  }
  commit_with_boxes(scene.get(), boxes, things.size());
  return scene;
}

}  // namespace

Instance Scenery::instance_of(const Thing& thing, std::vector<PaintRecord>& paints) {
  const Solid& solid = thing.solid;
  Placement inward = inverse(solid.placement);
  inward = {inward.rotation / solid.scale, inward.translation / solid.scale};
  Instance instance{.inward = lanes::frame_of<float>(inward),
                    .label = static_cast<float>(thing.label),
                    .first_paint = static_cast<int>(paints.size())};
  if (!thing.model || thing.model->surface().paints.empty())
    paints.push_back({triple_of<float>(thing.colour)});
  if (!thing.model) {
    instance.kind = solid.form == Form::plane      ? Kind::plane
                    : solid.form == Form::cylinder ? Kind::cylinder
                                                   : Kind::box;
    instance.half = triple_of<float>(core_half_sizes(solid));
    instance.radius = instance.kind == Kind::box ? solid.radius : 0;
    return instance;
  }

  const Surface& surface = thing.model->surface();
  const auto share = [&]<class Record>(const Record*& place, const auto& table) {
    place = static_cast<const Record*>(store_.share(thing.model, table));
  };
  instance.kind = surface.triangles.empty() ? Kind::points : Kind::triangles;
  instance.radius = surface.ball_radius;
  share(instance.positions, surface.positions);
  share(instance.triangles, surface.triangles);
  share(instance.looks, surface.looks);
  share(instance.paint_numbers, surface.paint_numbers);
  for (const Paint& paint : surface.paints) {
    paints.push_back({triple_of<float>(paint.colour), paint.width, paint.height});
    if (paint.rgba) share(paints.back().texels, *paint.rgba);
  }
  if (device_ == Device::cuda) {
    share(instance.forks, thing.model->for_gpu().forks);
    share(instance.facets, thing.model->for_gpu().facets);
  }
  return instance;
}

void Scenery::arrange(std::vector<Thing> things) {
  const profiler::Range range(profiler::Domain::work, "move the instances");
  std::vector<Instance> instances;
  std::vector<PaintRecord> paints;
  std::vector<RTCBuildPrimitive> boxes;
  origin_ = things.empty() ? glm::dvec3(0) : world_extent(things[0]).centre;
  for (Thing& thing : things) {
    auto& [axes, place] = thing.solid.placement;
    place -= origin_;
    if (thing.solid.form == Form::plane) place = glm::dot(place, axes[2]) * axes[2];
    instances.push_back(instance_of(thing, paints));
    boxes.push_back(padded_box(world_extent(thing), boxes.size()));
  }
  std::vector<Fork> forks;
  if (device_ == Device::cpu) {
    scene_ = embree_scene_of(things, std::move(boxes));
  } else {
    forks =
        build_hierarchy(std::move(boxes), 1, [](std::span<const unsigned> one) { return one[0]; });
  }
  record_ = {store_.copy_of(forks), store_.copy_of(instances), store_.copy_of(paints)};
  store_.drop_earlier();
}

}  // namespace kinescope::rays
