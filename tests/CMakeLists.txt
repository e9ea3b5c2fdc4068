add_subdirectory(packaging)

# `--target nearkin_headers` compiles each header alone.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/*.hpp)
add_library(nearkin_headers OBJECT EXCLUDE_FROM_ALL)
nearkin_own_target(nearkin_headers)
set_target_properties(nearkin_headers PROPERTIES UNITY_BUILD OFF)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT headers/${header}.cpp CONTENT "#include <${header}>\n")
  target_sources(nearkin_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.cpp)
endforeach()

if(TARGET nearkin_program)
  set(demo bash ${PROJECT_SOURCE_DIR}/examples/demo.sh $<TARGET_FILE:nearkin_program>)
  add_test(NAME "demo/the bundled data" COMMAND ${demo})
  add_test(NAME "demo/a given file" COMMAND ${demo} ${PROJECT_SOURCE_DIR}/examples/data/ratings.csv)
endif()

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "nearkin: leaving out the unit tests, which need Catch2 2.13 or 3")
  return()
endif()
include(${Catch2_DIR}/Catch.cmake)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(nearkin_test_main STATIC support/main.cpp)
  target_include_directories(nearkin_test_main PRIVATE .)
  target_link_libraries(nearkin_test_main PUBLIC Catch2::Catch2)
  target_compile_features(nearkin_test_main PRIVATE cxx_std_20)
  # The runner's speed does not matter, and optimizing it triples the time to compile it.
  target_compile_options(nearkin_test_main PRIVATE -O0)
  set_target_properties(nearkin_test_main PROPERTIES UNITY_BUILD OFF)
  set(runner nearkin_test_main)
  # Catch2 2 would otherwise pass a name that matches no test.
  set(runner_arguments --warn NoTests)
else()
  set(runner Catch2::Catch2WithMain)
endif()

# Each folder's tests are one program, test_FOLDER.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders fuzz)
if(NOT TARGET nearkin_program)
  list(REMOVE_ITEM folders cli)
endif()

foreach(folder IN LISTS folders)
  set(target test_${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${target} ${sources})
  nearkin_own_target(${target} ${runner})
  nearkin_one_unit(${target})
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE NEARKIN_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

  if(folder STREQUAL cli)
    add_dependencies(${target} nearkin_program)
    find_package(nlohmann_json QUIET)
    target_link_libraries(${target} PRIVATE nlohmann_json::nlohmann_json)
    target_compile_definitions(${target} PRIVATE NEARKIN_PROGRAM="$<TARGET_FILE:nearkin_program>")
  elseif(precompiled)
    target_precompile_headers(${target} REUSE_FROM ${precompiled})
  else()
    target_precompile_headers(${target} PRIVATE <Eigen/SparseCore> support/catch.hpp)
    set(precompiled ${target})
  endif()

  catch_discover_tests(${target} TEST_PREFIX ${folder}/ EXTRA_ARGS ${runner_arguments}
                       PROPERTIES LABELS ${folder} ${nearkin_skip_without_data})
  # A program that fails on starting lists no tests, which Catch2 2's discovery takes in silence.
  add_test(NAME "${folder}/The tests are found" COMMAND ${target} --list-tests)
  set_tests_properties("${folder}/The tests are found" PROPERTIES
    LABELS ${folder} PASS_REGULAR_EXPRESSION "[1-9][0-9]* test case")
endforeach()
