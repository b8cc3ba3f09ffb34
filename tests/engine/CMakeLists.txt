find_package(Catch2 REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(engine_tests ${test_sources})
target_link_libraries(engine_tests PRIVATE core Catch2::Catch2)
