find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
find_package(fmt QUIET)
if(NOT (CLI11_FOUND AND nlohmann_json_FOUND AND fmt_FOUND))
  message(STATUS "nearkin: leaving out the program, which needs CLI11, nlohmann/json and fmt")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(NOT sources)
  return()
endif()

add_executable(nearkin_program ${sources})
nearkin_own_target(nearkin_program CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt)
nearkin_one_unit(nearkin_program)
target_compile_definitions(nearkin_program PRIVATE NEARKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(nearkin_program PROPERTIES
  OUTPUT_NAME nearkin
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)

if(NEARKIN_INSTALL)
  # Optional, so that the headers can be installed without building anything.
  install(TARGETS nearkin_program OPTIONAL)
endif()
