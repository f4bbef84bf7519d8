#include "kernels/rays/embree.hpp"
#include "kernels/rays/shot.hpp"
#include "kernels/runtime/cpu_workers.hpp"
#include "kernels/runtime/vector_loops.hpp"

namespace kinescope::rays {
namespace {

using Real = float;
using lanes::ShapeRecord;
using std::copysign, std::fabs, std::sqrt;

// Each uses those before it.
// clang-format off
#include "kernels/lanes/one_lane.cuh"
#include "kernels/collision/algebra.cuh"
#include "kernels/rays/primitives.cuh"
#include "kernels/rays/triangles.cuh"
#include "kernels/rays/pixels.cuh"
// clang-format on

/// Embree casts a square of pixels at once.
constexpr int packet_side = 4;
constexpr int packet_size = packet_side * packet_side;

struct Context : RTCRayQueryContext {
  const Instance* instances;
  InstructionSet instructions;
};

/// Some of a packet's rays have reached a primitive's box, or one of a model's elements'.
void meet(const RTCIntersectFunctionNArguments& call, const Context& context, const unsigned n) {
  const bool is_primitive = context.instID[0] == RTC_INVALID_GEOMETRY_ID;
  const unsigned number = is_primitive ? call.primID : context.instID[0];
  const Instance& instance = context.instances[number];
  RTCRayN* rays = RTCRayHitN_RayN(call.rayhit, n);
  RTCHitN* hits = RTCRayHitN_HitN(call.rayhit, n);
  const auto ray_at = [&](unsigned i) {
    return Ray{{RTCRayN_org_x(rays, n, i), RTCRayN_org_y(rays, n, i), RTCRayN_org_z(rays, n, i)},
               {RTCRayN_dir_x(rays, n, i), RTCRayN_dir_y(rays, n, i), RTCRayN_dir_z(rays, n, i)}};
  };
  // Every ray is tested, valid or not, so that the loop becomes vector code.
  const auto test_each = [&](const auto& stops) {
    const int* valid = call.valid;
    const unsigned element = call.primID;
#pragma GCC ivdep
#pragma GCC unroll 1
    for (size_t i = 0; i < n; ++i) {
      Hit hit{RTCRayN_tfar(rays, n, i)};
      if (!(stops(ray_at(i), RTCRayN_tnear(rays, n, i), hit) & (valid[i] != 0))) continue;
      RTCRayN_tfar(rays, n, i) = hit.distance;
      RTCHitN_u(hits, n, i) = hit.u;
      RTCHitN_v(hits, n, i) = hit.v;
      RTCHitN_primID(hits, n, i) = element;
      RTCHitN_instID(hits, n, i, 0) = number;
    }
  };

  if (is_primitive) {
    test_each([shape = instance](const Ray& ray, float near_limit, Hit& hit) {
      return stops_at(through_primitive(shape, seen_from(shape, ray)), near_limit, hit.distance);
    });
  } else if (instance.kind == Kind::points) {
    test_each([centre = instance.positions[call.primID], radius = instance.radius](
                  const Ray& ray, float near_limit, Hit& hit) {
      return stops_at(through_ball(ray.origin - centre, ray.direction, radius), near_limit,
                      hit.distance);
    });
  } else {
    const auto [a, b, c] = instance.triangles[call.primID];
    const Facet facet{
        .a = instance.positions[a], .b = instance.positions[b], .c = instance.positions[c]};
    test_each([&](const Ray& ray, float near_limit, Hit& hit) {
      return stops_at(facet, Crosshair(ray).shares_of(facet), ray, near_limit, hit);
    });
  }
}

void meet_with_best_instructions(const RTCIntersectFunctionNArguments* call) {
  const auto& context = *static_cast<const Context*>(call->context);
  run_with(context.instructions, [&] {
    call->N == packet_size ? meet(*call, context, packet_size) : meet(*call, context, call->N);
  });
}

template <class Pixel>
void cast_packet(RTCScene scene, Context& context, const ShotRecord& shot, int left, int top,
                 void* const* outputs) {
  RTCIntersectArguments options{RTC_RAY_QUERY_FLAG_COHERENT, RTC_FEATURE_FLAG_ALL, &context,
                                nullptr, meet_with_best_instructions};
  Pixel pixels[packet_size];
  alignas(64) int is_valid[packet_size];
  for (int i = 0; i < packet_size; ++i) {
    pixels[i] = {left + i % packet_side, top + i / packet_side};
    is_valid[i] = pixels[i].column < shot.width && pixels[i].row < shot.height ? -1 : 0;
  }

  const Point origin = shot.pose.origin;
  for (int pass = 0; pass < Pixel::passes(shot); ++pass) {
    RTCRayHit16 packet;
    auto& [rays, hits] = packet;
    for (int i = 0; i < packet_size; ++i) {
      const Point direction = pixels[i].direction(shot, pass);
      rays.org_x[i] = origin.x, rays.org_y[i] = origin.y, rays.org_z[i] = origin.z;
      rays.dir_x[i] = direction.x, rays.dir_y[i] = direction.y, rays.dir_z[i] = direction.z;
      rays.tnear[i] = shot.near_limit, rays.tfar[i] = shot.far_limit;
      rays.time[i] = 0, rays.mask[i] = ~0U, rays.flags[i] = 0;
      hits.geomID[i] = hits.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect16(is_valid, scene, &packet, &options);
    for (int i = 0; i < packet_size; ++i) {
      pixels[i].take(shot, pass, {origin, {rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]}},
                     {rays.tfar[i], static_cast<int>(hits.instID[0][i]),
                      static_cast<int>(hits.primID[i]), hits.u[i], hits.v[i]});
    }
  }
  for (int i = 0; i < packet_size; ++i) {
    if (is_valid[i] != 0) pixels[i].store(shot, outputs);
  }
}

class RaysOnCpu final : public Kernel {
 public:
  RaysOnCpu(SharedShot shot, const KernelConfig& config)
      : Kernel(shot_signature(shot->is_lidar()), config),
        shot_(std::move(shot)),
        workers_(tuning().threads) {}

 private:
  void queue(const Arguments& arguments, const Stream& /*stream*/) override {
    const ShotRecord shot = shot_->record(arguments);
    RTCScene scene = shot_->scenery->embree_scene();
    const size_t across = (shot.width + packet_side - 1) / packet_side;
    const size_t down = (shot.height + packet_side - 1) / packet_side;
    workers_.split(across * down, 64, [&](size_t first, size_t end) {
      Context context{
          {}, shot.scenery.instances, config().instructions.value_or(cpu_info().instructions)};
      rtcInitRayQueryContext(&context);
      run_with(context.instructions, [&] {
        for (size_t i = first; i < end; ++i) {
          const int left = i % across * packet_side, top = i / across * packet_side;
          shot_->is_lidar()
              ? cast_packet<LidarSample>(scene, context, shot, left, top, arguments.outputs.data())
              : cast_packet<CameraPixel>(scene, context, shot, left, top, arguments.outputs.data());
        }
      });
    });
  }

  SharedShot shot_;
  CpuWorkers workers_;
};

}  // namespace

std::unique_ptr<Kernel> make_cpu_kernel(SharedShot shot, const KernelConfig& config) {
  return std::make_unique<RaysOnCpu>(std::move(shot), config);
}

}  // namespace kinescope::rays
