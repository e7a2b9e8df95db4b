# gold448's library on a Cortex-M4 with no SDK. It needs arm-none-eabi-gcc, newlib and QEMU:
#
#   cmake -B build && cmake --build build
#   qemu-system-arm -M mps2-an386 -display none -serial pty -kernel build/gold448-an386.elf &
#   gold448 conform --device PATH             # QEMU prints the pty's path
cmake_minimum_required(VERSION 3.16)
set(CMAKE_TOOLCHAIN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/toolchain.cmake CACHE FILEPATH "")
project(gold448_an386 LANGUAGES C)

add_subdirectory(../../server gold448)
add_executable(gold448-an386.elf main.c startup.c)
target_link_libraries(gold448-an386.elf PRIVATE gold448::table)
target_link_options(gold448-an386.elf PRIVATE -nostartfiles -T${PROJECT_SOURCE_DIR}/link.ld)
