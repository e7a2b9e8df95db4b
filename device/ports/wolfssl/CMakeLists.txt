# wolfSSL on the POSIX port's pty. In this folder:
#
#   cmake -B build && cmake --build build
#   build/gold448-wolfssl &                   # prints the pty's path
#   gold448 conform --device PATH --known-failures known-failures.txt
cmake_minimum_required(VERSION 3.16)
project(gold448_wolfssl LANGUAGES C)

find_path(WOLFSSL_HEADERS wolfssl/options.h)
find_library(WOLFSSL_LIBRARY wolfssl)
if(NOT WOLFSSL_HEADERS OR NOT WOLFSSL_LIBRARY)
    message(FATAL_ERROR "wolfSSL was not found: install libwolfssl-dev, or set CMAKE_PREFIX_PATH")
endif()

add_subdirectory(../../server gold448)
add_executable(gold448-wolfssl main.c ../posix/serve.c)
target_include_directories(gold448-wolfssl PRIVATE ../posix ${WOLFSSL_HEADERS})
target_link_libraries(gold448-wolfssl PRIVATE gold448::server ${WOLFSSL_LIBRARY})
