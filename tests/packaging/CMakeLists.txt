foreach(way IN ITEMS find_package add_subdirectory FetchContent include_path)
  add_test(NAME "packaging/${way}"
           COMMAND ${CMAKE_COMMAND}
                   -Dway=${way}
                   -Dsource=${PROJECT_SOURCE_DIR}
                   -Dscratch=${CMAKE_CURRENT_BINARY_DIR}/${way}
                   -Dgenerator=${CMAKE_GENERATOR}
                   -Dcompiler=${CMAKE_CXX_COMPILER}
                   -Deigen_package=${Eigen3_DIR}
                   "-Deigen_headers=$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/build_host.cmake)
  set_tests_properties("packaging/${way}" PROPERTIES LABELS packaging)
endforeach()

if(TARGET nearkin_program AND NEARKIN_INSTALL)
  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/program)
  add_test(NAME "packaging/the installed program"
           COMMAND sh -c [[rm -rf "$2" && "$0" --install "$1" --prefix "$2" && "$2/bin/nearkin" -h]]
                   ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${prefix})
  set_tests_properties("packaging/the installed program" PROPERTIES LABELS packaging)
endif()

add_test(NAME "packaging/the README quotes the examples"
         COMMAND ${CMAKE_COMMAND} -Dsource=${PROJECT_SOURCE_DIR}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/check_readme.cmake)
set_tests_properties("packaging/the README quotes the examples" PROPERTIES LABELS packaging)
