cmake_minimum_required(VERSION 3.20)
project(Torques LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Kinescope 0.1 REQUIRED)

add_executable(torques-on-cpu on_cpu.cpp)
target_link_libraries(torques-on-cpu PRIVATE Kinescope::kinescope)

# Only for this program's own device arrays, stream and graph.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(torques-on-gpu on_gpu.cpp)
  target_link_libraries(torques-on-gpu PRIVATE Kinescope::kinescope CUDA::cudart)
endif()
