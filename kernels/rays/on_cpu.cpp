#include "kernels/rays/embree.hpp"
#include "kernels/rays/shot.hpp"
#include "kernels/runtime/cpu_workers.hpp"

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
#include "kernels/rays/pixels.cuh"
// clang-format on

/// Embree casts a square of pixels at once.
constexpr int packet_side = 4;
constexpr int packet_size = packet_side * packet_side;

struct Context : RTCRayQueryContext {
  const Instance* instances;
};

void meet_primitive(const RTCIntersectFunctionNArguments* call) {
  const Instance& shape = static_cast<const Context*>(call->context)->instances[call->primID];
  const unsigned n = call->N;
  RTCRayN* rays = RTCRayHitN_RayN(call->rayhit, n);
  RTCHitN* hits = RTCRayHitN_HitN(call->rayhit, n);
  for (unsigned i = 0; i < n; ++i) {
    if (call->valid[i] == 0) continue;
    const Ray ray{
        {RTCRayN_org_x(rays, n, i), RTCRayN_org_y(rays, n, i), RTCRayN_org_z(rays, n, i)},
        {RTCRayN_dir_x(rays, n, i), RTCRayN_dir_y(rays, n, i), RTCRayN_dir_z(rays, n, i)}};
    if (!stops_at(through_primitive(shape, seen_from(shape, ray)), RTCRayN_tnear(rays, n, i),
                  RTCRayN_tfar(rays, n, i)))
      continue;
    RTCHitN_instID(hits, n, i, 0) = call->primID;
    RTCHitN_geomID(hits, n, i) = call->geomID;
  }
}

template <class Pixel>
void cast_packet(RTCScene scene, const ShotRecord& shot, int left, int top, void* const* outputs) {
  Context context{{}, shot.scenery.instances};
  rtcInitRayQueryContext(&context);
  RTCIntersectArguments options{RTC_RAY_QUERY_FLAG_COHERENT, RTC_FEATURE_FLAG_ALL, &context,
                                nullptr, meet_primitive};
  Pixel pixels[packet_size];
  alignas(64) int is_inside[packet_size];
  for (int i = 0; i < packet_size; ++i) {
    pixels[i] = {left + i % packet_side, top + i / packet_side};
    is_inside[i] = pixels[i].column < shot.width && pixels[i].row < shot.height ? -1 : 0;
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
    rtcIntersect16(is_inside, scene, &packet, &options);
    for (int i = 0; i < packet_size; ++i) {
      pixels[i].take(shot, pass, {origin, {rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]}},
                     {rays.tfar[i], static_cast<int>(hits.instID[0][i]),
                      static_cast<int>(hits.primID[i]), hits.u[i], hits.v[i]});
    }
  }
  for (int i = 0; i < packet_size; ++i) {
    if (is_inside[i] != 0) pixels[i].store(shot, outputs);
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
    const auto cast = shot_->is_lidar() ? cast_packet<LidarSample> : cast_packet<CameraPixel>;
    const size_t across = (shot.width + packet_side - 1) / packet_side;
    workers_.split(across * ((shot.height + packet_side - 1) / packet_side), 64,
                   [&](size_t first, size_t end) {
                     for (size_t i = first; i < end; ++i)
                       cast(shot_->scenery->embree_scene(), shot, i % across * packet_side,
                            i / across * packet_side, arguments.outputs.data());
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
