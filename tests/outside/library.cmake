# examples/library, built as a user would: against an installed copy, by the system's compiler.
if(KINESCOPE_SANITIZE)
  return()
endif()

set(place ${CMAKE_CURRENT_BINARY_DIR}/outside-library)
find_program(SYSTEM_COMPILER c++ NO_CMAKE_PATH)
add_test(NAME "The library's example builds against an installed copy"
  COMMAND ${CMAKE_COMMAND}
    -Dsource=${PROJECT_SOURCE_DIR} -Dbuild=${PROJECT_BINARY_DIR} -Dplace=${place}
    -Dcompiler=$<IF:$<BOOL:${SYSTEM_COMPILER}>,${SYSTEM_COMPILER},${CMAKE_CXX_COMPILER}>
    -Dninja=${CMAKE_MAKE_PROGRAM} -Dcuda=${cudart_INCLUDE}/..
    -P ${CMAKE_CURRENT_LIST_DIR}/build_library_example.cmake)
set_tests_properties("The library's example builds against an installed copy" PROPERTIES
  FIXTURES_SETUP library-example)

foreach(device cpu gpu)
  set(name "The library's example matches eval on the ${device}")
  add_test(NAME ${name} COMMAND ${XACRO_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/check_library_example.py
    ${place}/build/torques-on-${device} $<TARGET_FILE:kinescope>)
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED library-example
    SKIP_REGULAR_EXPRESSION "CUDA cannot be used"
    ENVIRONMENT "XDG_CACHE_HOME=${place}/cache;XDG_STATE_HOME=${place}/state")
endforeach()

add_dependencies(kinescope-tests library-overhead)
add_test(NAME "The library allocates nothing in a run" COMMAND library-overhead allocations)
set_tests_properties("The library allocates nothing in a run" PROPERTIES
  ENVIRONMENT "XDG_CACHE_HOME=${place}-cache;XDG_STATE_HOME=${place}-state")
