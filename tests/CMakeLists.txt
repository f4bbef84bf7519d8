find_package(Catch2 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/mock_gpu\\.cpp$")
add_executable(kinescope-tests EXCLUDE_FROM_ALL ${sources})
compile_by_folder(kinescope-tests)
target_link_libraries(kinescope-tests
  PRIVATE kinescope_app Catch2::Catch2WithMain embree nlohmann_json::nlohmann_json PNG::PNG)
target_link_libraries(kinescope-tests PRIVATE $<LINK_ONLY:kinescope_library>)
# Test code builds twice as fast unoptimised, and spends its time in the libraries.
target_compile_options(kinescope-tests PRIVATE -O0)
target_precompile_headers(kinescope-tests PRIVATE ${common_headers} <catch2/catch_test_macros.hpp>
  <catch2/catch_approx.hpp> <catch2/generators/catch_generators.hpp> <nlohmann/json.hpp>)
add_dependencies(kinescope-tests kinescope)

include(Catch)
catch_discover_tests(kinescope-tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

add_library(mock-gpu MODULE EXCLUDE_FROM_ALL support/mock_gpu.cpp)
target_link_libraries(mock-gpu PRIVATE cuda::runtime)
set_target_properties(mock-gpu PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(kinescope-tests mock-gpu)
add_test(NAME "A GPU that fails" COMMAND kinescope-tests "[mock-gpu]")
set_tests_properties("A GPU that fails" PROPERTIES
  ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:mock-gpu> TIMEOUT 600)

# While it runs, other tests could find the GPU's memory full.
add_test(NAME "A GPU whose memory runs out" COMMAND kinescope-tests "[greedy]")
set_tests_properties("A GPU whose memory runs out" PROPERTIES
  RUN_SERIAL ON SKIP_RETURN_CODE 4 TIMEOUT 600)

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/data ${share}/test-fixtures SYMBOLIC)

include(outside/library.cmake)
include(outside/header.cmake)
