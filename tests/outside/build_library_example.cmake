# Installs the library, moves it, and builds the example in ${place}/build.
function(run_cmake)
  execute_process(COMMAND ${CMAKE_COMMAND} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(prefix "${place}/moved prefix")
file(REMOVE_RECURSE ${place})
run_cmake(--install ${build} --component library --prefix ${place}/prefix)
run_cmake(--install ${build} --component data --prefix ${place}/prefix)
file(RENAME ${place}/prefix ${prefix})

run_cmake(-S ${source}/examples/library -B ${place}/build -G Ninja -DCMAKE_MAKE_PROGRAM=${ninja}
  -DCMAKE_CXX_COMPILER=${compiler} -DCMAKE_PREFIX_PATH=${prefix} -DCUDAToolkit_ROOT=${cuda}
  "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
run_cmake(--build ${place}/build)
