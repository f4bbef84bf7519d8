#include "kernels/rays/hierarchy.hpp"

#include <algorithm>

namespace kinescope::rays {
namespace {

/// As Embree's threads build it. A leaf has no children.
struct Draft {
  RTCBounds bounds[2];
  const Draft* children[2];
  std::span<const unsigned> numbers;
};

template <class Value>
Value* allocate(RTCThreadLocalAllocator allocator, size_t count) {
  return static_cast<Value*>(rtcThreadLocalAlloc(allocator, count * sizeof(Value), alignof(Value)));
}

void set_callbacks(RTCBuildArguments& build) {
  build.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void*) -> void* {
    return new (allocate<Draft>(allocator, 1)) Draft{};
  };
  build.setNodeChildren = [](void* node, void** children, unsigned, void*) {
    for (const int k : {0, 1})
      static_cast<Draft*>(node)->children[k] = static_cast<Draft*>(children[k]);
  };
  build.setNodeBounds = [](void* node, const RTCBounds** bounds, unsigned, void*) {
    for (const int k : {0, 1}) static_cast<Draft*>(node)->bounds[k] = *bounds[k];
  };
  build.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* boxes,
                        size_t count, void*) -> void* {
    auto* numbers = allocate<unsigned>(allocator, count);
    for (size_t i = 0; i < count; ++i) numbers[i] = boxes[i].primID;
    std::sort(numbers, numbers + count);
    return new (allocate<Draft>(allocator, 1))
        Draft{.numbers = {numbers, std::unique(numbers, numbers + count)}};
  };
  build.splitPrimitive = [](const RTCBuildPrimitive* box, unsigned axis, float place,
                            RTCBounds* below, RTCBounds* above, void* cut) {
    const auto within_box = [&](const RTCBuildPrimitive& part) {
      return RTCBounds{std::max(part.lower_x, box->lower_x), std::max(part.lower_y, box->lower_y),
                       std::max(part.lower_z, box->lower_z), 0,
                       std::min(part.upper_x, box->upper_x), std::min(part.upper_y, box->upper_y),
                       std::min(part.upper_z, box->upper_z), 0};
    };
    const auto parts = (*static_cast<Cut*>(cut))(box->primID, axis, place);
    *below = within_box(parts[0]);
    *above = within_box(parts[1]);
  };
}

Fork::Branch branch_of(const RTCBounds& box, int child) {
  const auto& [left, front, bottom, unused, right, back, top, padding] = box;
  return {{(left + right) / 2, (front + back) / 2, (bottom + top) / 2},
          child,
          {(right - left) / 2, (back - front) / 2, (top - bottom) / 2}};
}

template <class MakeLeaf>
int flatten(const Draft& draft, std::vector<Fork>& forks, const MakeLeaf& make_leaf) {
  if (draft.children[0] == nullptr) return ~make_leaf(draft.numbers);
  const int index = std::ssize(forks);
  forks.emplace_back();
  for (const int k : {0, 1}) {
    const int child = flatten(*draft.children[k], forks, make_leaf);
    forks[index].branches[k] = branch_of(draft.bounds[k], child);
  }
  return index;
}

}  // namespace

std::vector<Fork> build_hierarchy(std::vector<RTCBuildPrimitive> boxes, unsigned most_in_leaf,
                                  const std::function<int(std::span<const unsigned>)>& make_leaf,
                                  Cut cut) {
  if (boxes.empty()) return {};
  const std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> drafts(rtcNewBVH(embree_device()),
                                                                   rtcReleaseBVH);
  RTCBuildArguments build = rtcDefaultBuildArguments();
  build.maxDepth = most_depth;
  build.maxLeafSize = most_in_leaf;
  build.bvh = drafts.get();
  build.primitiveCount = boxes.size();
  build.intersectionCost = 0.5;
  if (cut) {
    build.buildQuality = RTC_BUILD_QUALITY_HIGH;
    build.userPtr = &cut;
    boxes.resize(boxes.size() + boxes.size() / 3);  // Room for the pieces.
  }
  build.primitives = boxes.data();
  build.primitiveArrayCapacity = boxes.size();
  set_callbacks(build);
  const auto* root = static_cast<const Draft*>(rtcBuildBVH(&build));
  check_embree();

  std::vector<Fork> forks;
  if (const int leaf = flatten(*root, forks, make_leaf); leaf < 0) {
    // A lone leaf has a box that every ray meets, beside one that none does.
    constexpr float all = 1e10F;
    forks.push_back({{{{}, leaf, {all, all, all}}, {{}, leaf, {-all, -all, -all}}}});
  }
  return forks;
}

}  // namespace kinescope::rays
