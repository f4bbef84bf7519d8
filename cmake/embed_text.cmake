# embed_text(GLOB...) wraps each file in a raw string literal, so that source can say
#   constexpr std::string_view text =
#   #include "shaders/mesh.vert.inc"
#       ;
function(embed_file path name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()

function(embed_text)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    embed_file(${file} ${file})
  endforeach()
endfunction()
