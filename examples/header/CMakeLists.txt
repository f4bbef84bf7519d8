cmake_minimum_required(VERSION 3.24)
project(HeaderExample LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)

# A project may as well keep the header among its sources, and then it needs no Kinescope.
find_program(KINESCOPE kinescope REQUIRED)
add_custom_command(OUTPUT panda.cuh
  COMMAND ${KINESCOPE} generate panda --scene table -o panda.cuh inverse-dynamics collision-verdict)
add_custom_target(header DEPENDS panda.cuh)
include_directories(${PROJECT_BINARY_DIR})

configure_file(lean.cu lean.cpp COPYONLY)
add_executable(lean-cpu ${PROJECT_BINARY_DIR}/lean.cpp)
add_dependencies(lean-cpu header)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_executable(lean-gpu lean.cu)
  add_dependencies(lean-gpu header)
endif()
