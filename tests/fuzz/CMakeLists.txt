# NAME.cpp is a libFuzzer target, with its seeds in corpus/NAME/ and its tokens in NAME.dict.
set(NEARKIN_FUZZ_SECONDS 20 CACHE STRING "How long ctest runs each fuzz target")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(target fuzz_${name})
  add_executable(${target} ${source})
  nearkin_own_target(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${target} PRIVATE ..)
  target_compile_definitions(${target} PRIVATE NEARKIN_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)

  # libFuzzer writes what it finds to the first folder, which keeps the seeds as they are.
  set(found ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${found})
  file(GLOB seeds CONFIGURE_DEPENDS corpus/${name})
  file(GLOB dictionary CONFIGURE_DEPENDS ${name}.dict)
  list(TRANSFORM dictionary PREPEND -dict=)
  add_test(NAME "fuzz/${name}"
           COMMAND ${target} -seed=1 -max_total_time=${NEARKIN_FUZZ_SECONDS} -timeout=20
                   ${dictionary} ${found} ${seeds})
  set_tests_properties("fuzz/${name}" PROPERTIES LABELS fuzz TIMEOUT 0)
endforeach()
