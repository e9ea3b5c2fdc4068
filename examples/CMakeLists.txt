# Each source is a program of its own, and a test that it runs. teaching/x.cpp is built as
# examples/teaching/x, by the target example_teaching_x.
function(nearkin_example source)
  cmake_parse_arguments(PARSE_ARGV 1 example "" "" "LIBRARIES;LAUNCHER")
  cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE name)
  string(MAKE_C_IDENTIFIER example_${name} target)
  cmake_path(GET name PARENT_PATH folder)
  cmake_path(GET name FILENAME program)
  add_executable(${target} ${source})
  nearkin_own_target(${target} ${example_LIBRARIES})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${program}
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder}
    UNITY_BUILD OFF)

  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch/${name})
  file(MAKE_DIRECTORY ${scratch})
  add_test(NAME "example/${name}" COMMAND ${example_LAUNCHER} $<TARGET_FILE:${target}>
           WORKING_DIRECTORY ${scratch})
  set_tests_properties("example/${name}" PROPERTIES LABELS example ${nearkin_skip_without_data})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp teaching/*.cpp)
foreach(source IN LISTS sources)
  nearkin_example(${source})
endforeach()

# The packaging tests build this one. The target only gives clang-tidy and editors its flags.
add_library(example_find_package OBJECT EXCLUDE_FROM_ALL find_package/main.cpp)
nearkin_own_target(example_find_package)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mpi/*.cpp)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  # Open MPI refuses root, and more ranks than cores, unless told. Containers often have both.
  set(launcher ${CMAKE_COMMAND} -E env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2)
  foreach(source IN LISTS sources)
    nearkin_example(${source} LIBRARIES MPI::MPI_CXX LAUNCHER ${launcher})
  endforeach()
endif()
