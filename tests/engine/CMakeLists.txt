find_package(Catch2 REQUIRED)

# With Catch2 v2 this holds the whole framework, which is slow to compile with sanitizers. It is
# linked last, so that the checked copy of each inline function is the one that is kept.
add_library(test_runner STATIC main.cpp)
target_include_directories(test_runner PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(test_runner PRIVATE -fno-sanitize=all)
target_link_libraries(test_runner PUBLIC Catch2::Catch2)

file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/main[.]cpp$")
add_executable(engine_tests ${test_sources})
target_link_libraries(engine_tests PRIVATE core test_runner)

# Other builds only compile it, so that it keeps up with the code and is linted.
if(GEN_TESTS_SANITIZE MATCHES "fuzzer")
  add_executable(wire_fuzzer ../fuzz/wire_fuzzer.cpp)
  target_link_options(wire_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(wire_fuzzer OBJECT ../fuzz/wire_fuzzer.cpp)
endif()
target_link_libraries(wire_fuzzer PRIVATE core)
