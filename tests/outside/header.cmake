# The header's tests compile what it generates, and build examples/header as a user would.
find_program(KINESCOPE_NVCC nvcc REQUIRED)
set(example ${CMAKE_CURRENT_BINARY_DIR}/header-example)
set_source_files_properties(engine/generate/header_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\";NVCC=\"${KINESCOPE_NVCC}\";EXAMPLE=\"${example}\";\
RUNNER=\"${CMAKE_CURRENT_LIST_DIR}/header/runner.cu\"")

add_test(NAME "The header example builds" COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${PROJECT_SOURCE_DIR}/examples/header ${example}
  --build-generator ${CMAKE_GENERATOR} --build-makeprogram ${CMAKE_MAKE_PROGRAM}
  --build-options -DKINESCOPE=$<TARGET_FILE:kinescope> -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CUDA_COMPILER=${KINESCOPE_NVCC} -DCMAKE_CUDA_HOST_COMPILER=${CMAKE_CXX_COMPILER}
    "-DCMAKE_CXX_FLAGS=-Wall -Wextra" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON)
add_test(NAME "The header example matches the app" COMMAND kinescope-tests "[header-example]")
set_tests_properties("The header example builds" PROPERTIES
  FIXTURES_SETUP header-example TIMEOUT 600 ENVIRONMENT XDG_CACHE_HOME=${example}/cache)
set_tests_properties("The header example matches the app" PROPERTIES
  FIXTURES_REQUIRED header-example TIMEOUT 600)
