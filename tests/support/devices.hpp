#pragma once

#include <catch2/catch_test_macros.hpp>

#include "kernels/runtime/device.hpp"

namespace kinescope::test {

/// Skips the test if it needs a GPU and there is none.
inline Device available(Device device) {
  if (device == Device::cuda && !cuda_info().usable()) SKIP(cuda_info().problem);
  return device;
}

}  // namespace kinescope::test

/// Declares a test's body, which gets `device`, and a test case for each device.
#define DEVICE_TEST(name) DEVICE_TEST_AS(name, INTERNAL_CATCH_UNIQUE_NAME(device_test))
#define DEVICE_TEST_AS(name, body)                                                                 \
  static void body(kinescope::Device);                                                             \
  TEST_CASE(name " (CPU)") { body(kinescope::Device::cpu); }                                       \
  TEST_CASE(name " (GPU)", "[gpu]") { body(kinescope::test::available(kinescope::Device::cuda)); } \
  static void body(kinescope::Device device)
