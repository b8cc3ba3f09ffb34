// Walks over whole syntax trees, which in Python cost as much as parsing them.
#include "python_bridge/native/bindings/bindings.h"

namespace py = pybind11;

namespace gen_tests {
namespace {

// The line of a node that lies this deep, or 0 if none does.
int line_at(py::handle value, int depth, PyTypeObject* node_class) {
  if (PyList_CheckExact(value.ptr())) {
    for (const py::handle item : py::reinterpret_borrow<py::list>(value)) {
      if (const int line = line_at(item, depth, node_class)) return line;
    }
    return 0;
  }
  if (PyObject_TypeCheck(value.ptr(), node_class) == 0) return 0;
  if (depth <= 0 && py::hasattr(value, "lineno")) return value.attr("lineno").cast<int>();
  const auto fields =
      py::reinterpret_steal<py::dict>(PyObject_GenericGetDict(value.ptr(), nullptr));
  if (!fields) throw py::error_already_set();
  for (const auto& [name, field] : fields) {
    if (const int line = line_at(field, depth - 1, node_class)) return line;
  }
  return 0;
}

}  // namespace

void bind_syntax(py::module_& module) {
  module.def("line_deeper_than", [](py::handle tree, int levels) {
    const py::object node_class = py::module_::import("ast").attr("AST");
    return line_at(tree, levels, reinterpret_cast<PyTypeObject*>(node_class.ptr()));
  });
}

}  // namespace gen_tests
