# The program finds its data in ../share/kinescope, wherever it is started from.
set(share ${PROJECT_BINARY_DIR}/share/kinescope)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${share}/assets SYMBOLIC)
install(DIRECTORY assets DESTINATION share/kinescope COMPONENT data)

# What a dependency holds stays where it is. An installed link within the prefix moves with it.
function(share_link name target)
  file(CREATE_LINK ${target} ${share}/${name} SYMBOLIC)
  install(CODE "set(name ${name})\nset(target [[${target}]])" COMPONENT data)
  install(CODE [[
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
    cmake_path(IS_PREFIX prefix "${target}" is_within)
    if(is_within)
      cmake_path(RELATIVE_PATH target BASE_DIRECTORY "${prefix}/share/kinescope")
    endif()
    file(CREATE_LINK "${target}" "$ENV{DESTDIR}${prefix}/share/kinescope/${name}" SYMBOLIC)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${prefix}/share/kinescope/${name}")
  ]] COMPONENT data)
endfunction()

share_link(fonts ${FONT_FOLDER})
share_link(example-robot-data ${EXAMPLE_ROBOT_DATA})
share_link(python ${XACRO_PYTHON})
share_link(egl_vendor.d ${EGL_VENDORS})
