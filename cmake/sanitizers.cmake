set(KINESCOPE_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
if(KINESCOPE_SANITIZE)
  add_compile_options(-fsanitize=${KINESCOPE_SANITIZE} -fno-sanitize-recover=all -Og -g1 -w)
  # With new tags, LD_LIBRARY_PATH can offer a oneTBB that was built with the sanitizer too.
  add_link_options(-fsanitize=${KINESCOPE_SANITIZE} -Wl,--enable-new-dtags)
endif()
