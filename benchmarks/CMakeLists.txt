find_package(benchmark REQUIRED)
set(CMAKE_UNITY_BUILD OFF)

add_executable(generate_ratings generate_ratings.cpp)
nearkin_own_target(generate_ratings)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(nearkin_bench ${sources})
nearkin_own_target(nearkin_bench benchmark::benchmark_main)
nearkin_one_unit(nearkin_bench)
set_target_properties(nearkin_bench PROPERTIES UNITY_BUILD ON)

# peers/driver.py loads this.
add_library(nearkin_driver MODULE peers/driver.cpp)
nearkin_own_target(nearkin_driver)
target_include_directories(nearkin_driver PRIVATE .)
set_target_properties(nearkin_driver PROPERTIES CXX_VISIBILITY_PRESET hidden)

# footprint/measure.py runs the first, and times the compile commands of the other two.
foreach(name IN ITEMS fit_memory eigen_only one_model)
  add_executable(${name} footprint/${name}.cpp)
  nearkin_own_target(${name})
endforeach()
