install(TARGETS kinescope COMPONENT app)
install(FILES kinescope.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT app)
install(FILES ../LICENSE DESTINATION share/doc/kinescope COMPONENT data)
install(DIRECTORY ../third_party DESTINATION share/doc/kinescope COMPONENT data
  PATTERN *.cmake EXCLUDE)

# A desktop knows neither a conda environment's PATH nor its icons, so the entry names the prefix.
install(CODE "set(template [[${CMAKE_CURRENT_SOURCE_DIR}/kinescope.desktop.in]])" COMPONENT app)
install(CODE [[
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
  set(entry "${prefix}/share/applications/kinescope.desktop")
  configure_file("${template}" "$ENV{DESTDIR}${entry}" @ONLY)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${entry}")
]] COMPONENT app)
