# A host that takes nearkin from a git `url` or a `folder`, and checks that it is a good guest.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

set(flags_before "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_EXTENSIONS}")
if(url)
  include(FetchContent)
  FetchContent_Declare(nearkin GIT_REPOSITORY ${url} GIT_TAG main)
  FetchContent_MakeAvailable(nearkin)
else()
  add_subdirectory(${folder} nearkin)
endif()

function(expect what actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${what}: '${actual}'; expected '${expected}'")
  endif()
endfunction()

expect("The host's settings" "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}|${CMAKE_CXX_EXTENSIONS}"
       "${flags_before}")
get_directory_property(targets DIRECTORY ${nearkin_SOURCE_DIR} BUILDSYSTEM_TARGETS)
expect("nearkin's targets" "${targets}" nearkin)
get_directory_property(folders DIRECTORY ${nearkin_SOURCE_DIR} SUBDIRECTORIES)
expect("nearkin's subdirectories" "${folders}" "")
foreach(property IN ITEMS COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
  get_property(pushed TARGET nearkin PROPERTY INTERFACE_${property})
  expect("nearkin's ${property}" "${pushed}" "")
endforeach()

add_executable(host ../../../examples/find_package/main.cpp)
target_link_libraries(host PRIVATE nearkin::nearkin)
