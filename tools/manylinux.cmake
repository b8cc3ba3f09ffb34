# Builds with the toolchain that tools/toolchain.sh has put in $GEN_TESTS_TOOLCHAIN.
set(toolchain $ENV{GEN_TESTS_TOOLCHAIN})
set(CMAKE_CXX_COMPILER ${toolchain}/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu-g++)
list(PREPEND CMAKE_PREFIX_PATH ${toolchain})

# C++20 needs a newer libstdc++ than these systems have, so the extension gets a private copy.
set(CMAKE_MODULE_LINKER_FLAGS_INIT "-static-libstdc++ -Wl,--exclude-libs,ALL")

# auditwheel adds TBB, under a name that no other package's copy can clash with.
set(GEN_TESTS_CARRY_LIBRARIES OFF CACHE BOOL "")
