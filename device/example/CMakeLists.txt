# A bootloader that starts only a signed application, on an STM32F405 or F407. In this folder:
#
#   gold448 keygen -o boot.key
#   gold448 pubkey boot.key --format raw > boot.raw
#   cmake -B build -DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake -DPUBLIC_KEY=boot.raw
#   cmake --build build
#   gold448 sign -k boot.key build/app.bin
#   qemu-system-arm -M netduinoplus2 -display none -semihosting -kernel build/boot.elf \
#       -device loader,file=build/app.bin.sig,addr=0x08020000 \
#       -device loader,file=build/app.bin,addr=0x08020200
#
# It stays at the reset clock, where flash has no wait states. For a bootloader that raises the
# clock, configure with -DGOLD448_SMALL_CACHE=ON; for the least flash, with -DGOLD448_COMPACT=ON.
cmake_minimum_required(VERSION 3.16)
project(gold448_example LANGUAGES C)

set(PUBLIC_KEY "" CACHE FILEPATH "The Ed448 public key to trust: a file of 57 raw bytes")
if(EXISTS "${PUBLIC_KEY}")
    file(READ "${PUBLIC_KEY}" key HEX)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PUBLIC_KEY}")
endif()
string(LENGTH "${key}" digits)
if(NOT digits EQUAL 114)
    message(FATAL_ERROR "-DPUBLIC_KEY must name a file from: gold448 pubkey KEY --format raw")
endif()
string(REGEX REPLACE "(..)" "0x\\1," key "${key}")

add_subdirectory(.. gold448)

function(add_program name address)
    add_executable(${name} ${name}.c)
    set_target_properties(${name} PROPERTIES SUFFIX .elf)
    target_compile_definitions(${name} PRIVATE GOLD448_EXAMPLE)
    target_link_options(${name} PRIVATE -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/link.ld
        LINKER:--section-start=.text=${address})
endfunction()

add_program(boot 0x08000000)
target_compile_definitions(boot PRIVATE "PUBLIC_KEY=${key}")
target_link_libraries(boot PRIVATE gold448)

add_program(app 0x08020200)
add_custom_command(TARGET app POST_BUILD COMMAND ${CMAKE_OBJCOPY} -O binary app.elf app.bin)
