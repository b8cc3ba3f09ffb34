find_package(Catch2 REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(engine_tests ${test_sources})
target_link_libraries(engine_tests PRIVATE core Catch2::Catch2)

# Other builds only compile it, so that it keeps up with the code and is linted.
if(GEN_TESTS_SANITIZE MATCHES "fuzzer")
  add_executable(wire_fuzzer ../fuzz/wire_fuzzer.cpp)
  target_link_options(wire_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(wire_fuzzer OBJECT ../fuzz/wire_fuzzer.cpp)
endif()
target_link_libraries(wire_fuzzer PRIVATE core)
