#pragma once

#include <pybind11/pybind11.h>

#include "engine/model/catalog.h"

namespace gen_tests {

// From the plain data that `sandboxed/analysis/catalog.py` builds.
Catalog read_catalog(const pybind11::dict& data);
Slot slot_from(pybind11::handle data);
Value value_from(pybind11::handle data);

void bind_model(pybind11::module_& module);
void bind_session(pybind11::module_& module);
void bind_laboratory(pybind11::module_& module);
void bind_reports(pybind11::module_& module);
void bind_subject(pybind11::module_& module);
void bind_syntax(pybind11::module_& module);

}  // namespace gen_tests
