#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/model/value.h"

namespace gen_tests {

// Writes the calls and references inside a value.
using WriteOther = std::function<std::string(const Value&)>;

// Marked Python source that evaluates to `value`.
std::string literal(const Value& value, const WriteOther& write_other = {});

// Like `literal`, for the right of `==`: floats are rounded and compared approximately.
std::string expectation(const Value& value);

std::string quote(std::string_view text, bool is_bytes = false);

}  // namespace gen_tests
