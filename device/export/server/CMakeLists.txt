# In your project:  add_subdirectory(gold448/server)  and  target_link_libraries(app PRIVATE ...)
#
#   gold448::server   the protocol, for a table of your own; it needs none of gold448's library
#   gold448::table    the server, with gold448's library as its table
cmake_minimum_required(VERSION 3.16)
project(gold448_server VERSION @NUMBERS@ LANGUAGES C)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(gold448_server STATIC ${sources})
add_library(gold448::server ALIAS gold448_server)
target_include_directories(gold448_server INTERFACE . ..)
target_compile_features(gold448_server PRIVATE c_std_11)

# The library is built only if something links it. A project that adds it too must do so first.
if(NOT TARGET gold448 AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../gold448.h)
    add_subdirectory(.. library EXCLUDE_FROM_ALL)
endif()
if(TARGET gold448)
    add_library(gold448_table STATIC EXCLUDE_FROM_ALL gold448_table.c)
    add_library(gold448::table ALIAS gold448_table)
    target_link_libraries(gold448_table PUBLIC gold448_server gold448)
    target_compile_features(gold448_table PRIVATE c_std_11)
endif()
