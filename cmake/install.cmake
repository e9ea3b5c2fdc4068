include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/nearkin)
set(version_file ${PROJECT_BINARY_DIR}/nearkin-config-version.cmake)
# Before 1.0, a new minor version may change the interface.
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/nearkin TYPE INCLUDE)
install(TARGETS nearkin EXPORT nearkin-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT nearkin-targets NAMESPACE nearkin:: DESTINATION ${package_dir})
install(FILES cmake/nearkin-config.cmake cmake/nearkin-dependencies.cmake ${version_file}
        DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/nearkin)
