#pragma once

#include "engine/sensing/rig.hpp"

// docs/sensors.md describes these files.
namespace kinescope {

enum class Product {
  result,  ///< Of the chain.
  depth,
  labels,
};

struct CaptureExport {
  Product product = Product::result;
  bool in_world = false;  ///< Whether a cloud's points are in the world's frame, not the sensor's.
};

const sensor::Picture& picture_of(const Capture& capture, Product product);

/// Those that can hold that product of a capture, with their dots. None if it lacks the product.
std::vector<std::string> capture_extensions(const Capture& capture, Product product);

/// Throws Error if `write_capture` would refuse the path, for a capture whose chain ends in
/// `result`. It is for before the work. A capture that is not cast is a user's own image.
void check_capture_path(const std::filesystem::path& path, sensor::Content result, bool is_cast,
                        Product product);

/// The extension chooses the format. Returns a note for each thing that the format could not hold.
/// Throws Error, and then leaves any earlier file as it was.
std::vector<std::string> write_capture(const std::filesystem::path& path, const Capture& capture,
                                       const CaptureExport& options = {});

}  // namespace kinescope
