# Settings for what this project compiles itself. None of them reaches a host.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Gives `target` the library, any further libraries named, and the warnings.
function(nearkin_own_target target)
  target_link_libraries(${target} PRIVATE nearkin::nearkin ${ARGN})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endfunction()

# Lets CMAKE_UNITY_BUILD compile all of `target` as one unit, so that the library's templates are
# instantiated once.
function(nearkin_one_unit target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  # g++ takes every source in such a unit for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# The test property that makes ctest report a test on real data as skipped when there is none.
set(nearkin_skip_without_data SKIP_REGULAR_EXPRESSION "NEARKIN_DATA is not set")
