cmake_minimum_required(VERSION 3.28)
project(Kinescope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The layers go into the library too, which shows only what its header declares.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Wno-unknown-pragmas)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)

include(third_party/dependencies.cmake)
include(cmake/embed_text.cmake)
include(cmake/folder_units.cmake)
include(cmake/sanitizers.cmake)
include(cmake/share_folder.cmake)

# What is installed goes on using the libraries that it was built with.
cmake_path(GET zip_LIBRARY PARENT_PATH dependency_folder)
set(CMAKE_INSTALL_RPATH ${dependency_folder})

# Nearly every file parses these, which would otherwise be much of the build's time.
set(common_headers <algorithm> <array> <cmath> <filesystem> <format> <functional> <map> <memory>
  <numeric> <optional> <set> <span> <string> <vector> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)

function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_precompile_headers(${name} PRIVATE ${common_headers})
endfunction()

embed_text(kernels/*.cuh shaders/* engine/*.py)

add_layer(kinescope_kernels kernels)
# These are tuned file by file.
set_target_properties(kinescope_kernels PROPERTIES UNITY_BUILD OFF)
# Their loops are left to the vectoriser, which cannot handle a sine and a cosine once they are merged.
set(vectorising -fopenmp-simd -fno-math-errno -fno-trapping-math -mprefer-vector-width=512)
set_source_files_properties(kernels/vector/on_cpu.cpp PROPERTIES COMPILE_OPTIONS "${vectorising}")
set_source_files_properties(kernels/control/on_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "${vectorising};-ffp-contract=fast" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(kernels/optimiser/stepper.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-ffp-contract=fast;-Wno-psabi" SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(kernels/sensor/on_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "${vectorising};-O3;-fno-thread-jumps;-fno-builtin-sinf;-fno-builtin-cosf")
# A fused multiply-add would let rays slip between triangles.
set_source_files_properties(kernels/rays/on_cpu.cpp PROPERTIES
  COMPILE_OPTIONS "${vectorising};-O3;-fno-thread-jumps;-ffp-contract=off")
# The program chooses among these as it runs.
set_source_files_properties(kernels/lanes/avx2.cpp kernels/planning/avx2.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-mavx2;-mfma;-ffp-contract=fast")
set_source_files_properties(kernels/lanes/avx512.cpp kernels/planning/avx512.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-mavx512f;-mavx512cd;-mavx512dq;-mfma;-ffp-contract=fast")
# Its kernels' source is longer than the standard requires a string to hold.
set_source_files_properties(kernels/lanes/lane_text.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings)
set_source_files_properties(kernels/vector/on_cpu.cpp kernels/sensor/on_cpu.cpp kernels/rays/on_cpu.cpp
  kernels/lanes/avx2.cpp kernels/planning/avx2.cpp kernels/planning/avx512.cpp
  kernels/lanes/avx512.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Code over lanes is inlined whole, and with these checks one file would take many minutes.
if(KINESCOPE_SANITIZE MATCHES address)
  file(GLOB lane_sources kernels/lanes/avx*.cpp kernels/planning/avx*.cpp kernels/*/sse2.cpp)
  set_property(SOURCE ${lane_sources} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,pointer-overflow,object-size)
endif()
target_link_libraries(kinescope_kernels
  PUBLIC glm::glm-header-only cuda::runtime Eigen3::Eigen
  PRIVATE cuda::nvrtc embree mvec TBB::tbb xbyak::xbyak xsimd PkgConfig::xxhash)

add_layer(kinescope_engine engine)
compile_by_folder(kinescope_engine)
# libzip comes before assimp, which exports another zip_open for its 3MF writer.
target_link_libraries(kinescope_engine
  PUBLIC kinescope_kernels pugixml::pugixml
  PRIVATE libzip::zip assimp::assimp urdfdom::urdfdom_model console_bridge::console_bridge
          yaml-cpp::yaml-cpp nlohmann_json::nlohmann_json PNG::PNG
          libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer TBB::tbb
          libyaml::yaml zlib::z zstd::zstd)

add_layer(kinescope_app app)
compile_by_folder(kinescope_app)
# Most of its files include these, and spend a third of their time on them.
target_precompile_headers(kinescope_app PRIVATE app/workbench/workbench.hpp app/ui/widgets.hpp)
target_compile_definitions(kinescope_app PRIVATE KINESCOPE_VERSION="${PROJECT_VERSION}")
if(KINESCOPE_SANITIZE)
  target_compile_options(kinescope_app PRIVATE -O0)  # For a quicker build.
endif()
target_link_libraries(kinescope_app
  PUBLIC kinescope_engine imgui::imgui implot::implot PkgConfig::epoxy
  PRIVATE glfw CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

add_executable(kinescope app/main.cpp)
target_link_libraries(kinescope PRIVATE kinescope_app)

add_subdirectory(library)
add_subdirectory(packaging)

option(BUILD_TESTING "Offer the tests" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
