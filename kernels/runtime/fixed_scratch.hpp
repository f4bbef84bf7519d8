#pragma once

#include "kernels/runtime/stream.hpp"

namespace kinescope {

/// A kernel whose scratch memory grows with the batch. A captured graph would keep an old address.
class FixedScratch {
 public:
  /// Takes all that launches on this stream will have. Returns the most items that one may have.
  virtual size_t fix_scratch(const Stream& stream) = 0;

 protected:
  ~FixedScratch() = default;
};

}  // namespace kinescope
