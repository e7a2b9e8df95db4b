# gold448's library on a pty. In this folder:
#
#   cmake -B build && cmake --build build
#   build/gold448-posix &                     # prints the pty's path
#   gold448 conform --device PATH
cmake_minimum_required(VERSION 3.16)
project(gold448_posix LANGUAGES C)

add_subdirectory(../../server gold448)
add_executable(gold448-posix main.c serve.c)
target_link_libraries(gold448-posix PRIVATE gold448::table)
