# A CMake toolchain file for a Cortex-M4, which leaves its FPU unused.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m4 -mthumb -Wall -Wextra")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
