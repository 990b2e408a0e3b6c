cmake_minimum_required(VERSION 3.18)
project(hot_path C)

find_package(prowl 0.1 REQUIRED)
add_executable(hot_path hot_path.c)
target_link_libraries(hot_path PRIVATE prowl::prowl)
