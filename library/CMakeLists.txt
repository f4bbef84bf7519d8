include(CMakePackageConfigHelpers)

add_library(kinescope_library SHARED
  arrays.cpp context.cpp operation.cpp parameters.cpp prepared.cpp robot.cpp)
add_library(Kinescope::kinescope ALIAS kinescope_library)
set_target_properties(kinescope_library PROPERTIES
  OUTPUT_NAME kinescope
  EXPORT_NAME kinescope
  # The options' structs may gain members in a minor release.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  VISIBILITY_INLINES_HIDDEN ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN;${dependency_folder}")
target_compile_features(kinescope_library INTERFACE cxx_std_17)
target_include_directories(kinescope_library INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_options(kinescope_library PRIVATE LINKER:--no-undefined LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# A program has one libstdc++, and an older compiler's own lacks what the dependencies use.
target_link_libraries(kinescope_library
  PRIVATE kinescope_engine
  INTERFACE $<INSTALL_INTERFACE:${dependency_folder}/libstdc++.so.6>)

add_executable(library-overhead EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/library_overhead.cpp)
target_link_libraries(library-overhead PRIVATE kinescope_library kinescope_engine)

write_basic_package_version_file(KinescopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS kinescope_library EXPORT Kinescope LIBRARY DESTINATION lib COMPONENT library)
install(DIRECTORY include/ DESTINATION include COMPONENT library)
install(EXPORT Kinescope NAMESPACE Kinescope:: FILE KinescopeConfig.cmake
  DESTINATION lib/cmake/Kinescope COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/KinescopeConfigVersion.cmake
  DESTINATION lib/cmake/Kinescope COMPONENT library)
