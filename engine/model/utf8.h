#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gen_tests {

struct CodePoint {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0 if the text does not start with valid UTF-8
};

CodePoint first_code_point(std::string_view text);

// Text is edited byte by byte; this removes the pieces of any character that was cut.
void repair_utf8(std::string& text);

}  // namespace gen_tests
