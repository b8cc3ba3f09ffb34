#pragma once

#include "engine/finishing/shrinker.h"

namespace gen_tests {

// Gives `test` the arguments of `model` wherever the judge allows. What still differs is what the
// test is about, for its reader and for its name.
Test align(Test test, const Test& model, const Judge& judge);

}  // namespace gen_tests
