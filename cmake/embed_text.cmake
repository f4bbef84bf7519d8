# embed_text(GLOB...) wraps each file in a raw string literal, so that source can say
#   constexpr std::string_view text =
#   #include "shaders/mesh.vert.inc"
#       ;
function(embed_text)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT generated/${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
endfunction()
