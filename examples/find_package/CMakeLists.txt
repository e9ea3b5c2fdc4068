# A project of its own, which uses an installed nearkin:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/nearkin/is && cmake --build build && build/host
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

find_package(nearkin 0.1 REQUIRED)

add_executable(host main.cpp)
target_link_libraries(host PRIVATE nearkin::nearkin)
