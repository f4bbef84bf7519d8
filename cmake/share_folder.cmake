# The program finds its data in ../share/kinescope, wherever it is started from.
set(share ${PROJECT_BINARY_DIR}/share/kinescope)
file(MAKE_DIRECTORY ${share})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/assets ${share}/assets SYMBOLIC)
file(CREATE_LINK ${FONT_FOLDER} ${share}/fonts SYMBOLIC)
file(CREATE_LINK ${EXAMPLE_ROBOT_DATA} ${share}/example-robot-data SYMBOLIC)
file(CREATE_LINK ${XACRO_PYTHON} ${share}/python SYMBOLIC)
file(CREATE_LINK ${EGL_VENDORS} ${share}/egl_vendor.d SYMBOLIC)
