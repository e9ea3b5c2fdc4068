# Finds Eigen and threads, for this project and for its installed package. Leaves what is wrong, if
# anything, in nearkin_missing.
set(nearkin_missing "")

# A host that brings its own Eigen keeps it.
if(NOT TARGET Eigen3::Eigen)
  # No version that find_package can ask for accepts both 3.4 and 5.
  find_package(Eigen3 QUIET NO_MODULE)
endif()
find_package(Threads QUIET)

if(NOT TARGET Eigen3::Eigen)
  set(nearkin_missing
      "nearkin needs Eigen 3.4 or 5: install libeigen3-dev, or add Eigen to CMAKE_PREFIX_PATH")
elseif(Eigen3_VERSION AND Eigen3_VERSION VERSION_LESS 3.4)
  set(nearkin_missing "nearkin needs Eigen 3.4 or 5, but ${Eigen3_DIR} holds ${Eigen3_VERSION}")
elseif(NOT TARGET Threads::Threads)
  set(nearkin_missing "nearkin needs a thread library, and CMake found none")
endif()
