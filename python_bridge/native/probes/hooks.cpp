#include "python_bridge/native/probes/hooks.h"

#include <frameobject.h>

#include <set>
#include <string_view>

namespace py = pybind11;

namespace gen_tests {
namespace {

struct AuditHook {
  std::set<std::string, std::less<>> events;
  py::function hook;
};

int status_of(PyObject* result) {
  Py_XDECREF(result);
  return result == nullptr ? -1 : 0;
}

int on_audit(const char* event, PyObject* arguments, void* data) {
  const auto* audit = static_cast<AuditHook*>(data);
  if (!audit->events.contains(std::string_view(event))) return 0;
  return status_of(PyObject_CallFunction(audit->hook.ptr(), "sO", event, arguments));
}

bool is_parser(PyObject* callee) {
  if (!PyCFunction_Check(callee)) return false;
  const auto* method = reinterpret_cast<PyCFunctionObject*>(callee);
  return std::string_view(method->m_ml->ml_name) == "fromisoformat" ||
         (method->m_self != nullptr &&
          std::string_view(Py_TYPE(method->m_self)->tp_name) == "re.Pattern");
}

bool is_strptime(PyFrameObject* frame) {
  PyCodeObject* code = PyFrame_GetCode(frame);
  const bool is_named_so = PyUnicode_CompareWithASCIIString(code->co_name, "_strptime") == 0;
  Py_DECREF(code);
  return is_named_so;
}

int on_call(PyObject* notice, PyFrameObject* frame, int what, PyObject* callee) {
  const bool is_native = what == PyTrace_C_CALL;
  if (is_native ? !is_parser(callee) : what != PyTrace_CALL || !is_strptime(frame)) return 0;
  return status_of(PyObject_CallFunction(notice, "OO", frame, is_native ? callee : Py_None));
}

}  // namespace

void add_audit_hook(const std::vector<std::string>& events, const py::function& hook) {
  // An audit hook can never be removed, so neither can its data.
  auto* audit = new AuditHook{{events.begin(), events.end()}, hook};
  if (PySys_AddAuditHook(on_audit, audit) != 0) throw py::error_already_set();
}

void watch_parsers(const py::object& notice) {
  PyEval_SetProfile(notice.is_none() ? nullptr : on_call,
                    notice.is_none() ? nullptr : notice.ptr());
}

}  // namespace gen_tests
