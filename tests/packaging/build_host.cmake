# Builds and runs the example host against nearkin, taken in one `way`.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure from into)
  run(${CMAKE_COMMAND} -S ${from} -B ${into} -G ${generator} -DCMAKE_CXX_COMPILER=${compiler}
      -DEigen3_DIR=${eigen_package} ${ARGN})
endfunction()

function(build_host from)
  configure(${from} ${scratch}/host ${ARGN})
  run(${CMAKE_COMMAND} --build ${scratch}/host)
endfunction()

# A copy stands in for a download, so that uncommitted work and tarballs are tested too.
function(copy_sources)
  set(parts CMakeLists.txt LICENSE benchmarks cmake examples include tests)
  list(TRANSFORM parts PREPEND ${source}/)
  file(COPY ${parts} DESTINATION ${scratch}/nearkin NO_SOURCE_PERMISSIONS)
endfunction()

file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch}/host)
set(example ${source}/examples/find_package)
set(subproject ${CMAKE_CURRENT_LIST_DIR}/subproject)

if(way STREQUAL find_package)
  # Only Eigen is on offer, and only the moved installation is left for the host.
  copy_sources()
  set(absent Catch2 CLI11 nlohmann_json fmt MPI)
  list(TRANSFORM absent REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
  configure(${scratch}/nearkin ${scratch}/nearkin/build ${absent})
  run(${CMAKE_COMMAND} --install ${scratch}/nearkin/build --prefix ${scratch}/installed)
  file(REMOVE_RECURSE ${scratch}/nearkin)
  file(RENAME ${scratch}/installed "${scratch}/moved here")
  build_host(${example} "-Dnearkin_ROOT=${scratch}/moved here")
elseif(way STREQUAL add_subdirectory)
  build_host(${subproject} -Dfolder=${source})
elseif(way STREQUAL FetchContent)
  # Inside a git hook, these would point every command below at the real repository.
  foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
    unset(ENV{${variable}})
  endforeach()
  copy_sources()
  set(git git -C ${scratch}/nearkin -c user.name=test -c user.email=test@example.invalid
      -c commit.gpgSign=false)
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet --message=Sources)
  build_host(${subproject} -Durl=file://${scratch}/nearkin)
else()
  list(TRANSFORM eigen_headers PREPEND -isystem)
  run(${compiler} -std=c++20 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
      -I${source}/include ${eigen_headers} ${example}/main.cpp -pthread -o ${scratch}/host/host)
endif()

run(${scratch}/host/host)
