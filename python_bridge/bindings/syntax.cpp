// Walks over whole syntax trees, which in Python cost as much as parsing them.
#include "python_bridge/bindings/bindings.h"

namespace py = pybind11;

namespace gen_tests {
namespace {

bool has_node_at(py::handle value, int depth, PyTypeObject* node_class) {
  if (PyList_CheckExact(value.ptr())) {
    for (const py::handle item : py::reinterpret_borrow<py::list>(value)) {
      if (has_node_at(item, depth, node_class)) return true;
    }
    return false;
  }
  if (PyObject_TypeCheck(value.ptr(), node_class) == 0) return false;
  if (depth == 0) return true;
  const auto fields =
      py::reinterpret_steal<py::dict>(PyObject_GenericGetDict(value.ptr(), nullptr));
  if (!fields) throw py::error_already_set();
  for (const auto& [name, field] : fields) {
    if (has_node_at(field, depth - 1, node_class)) return true;
  }
  return false;
}

}  // namespace

void bind_syntax(py::module_& module) {
  module.def("nests_deeper_than", [](py::handle tree, int levels) {
    const py::object node_class = py::module_::import("ast").attr("AST");
    return has_node_at(tree, levels, reinterpret_cast<PyTypeObject*>(node_class.ptr()));
  });
}

}  // namespace gen_tests
