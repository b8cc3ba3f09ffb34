#pragma once

#include <Python.h>
#include <frameobject.h>

// From 3.11 a frame has no object until one is asked for, which costs more than a short call.
// The versions whose layout we know are read directly; any other pays for the objects.
#if PY_VERSION_HEX >= 0x030B0000 && PY_VERSION_HEX < 0x030D0000 && \
    __has_include(<internal/pycore_frame.h>)
#define GEN_TESTS_KNOWS_FRAMES
#include <internal/pycore_frame.h>
#endif

namespace gen_tests {

// The same for as long as a call lasts. It is only compared.
using FrameId = const void*;

#ifdef GEN_TESTS_KNOWS_FRAMES

inline FrameId id_of(PyFrameObject* frame) { return frame->f_frame; }

inline FrameId present_frame() { return PyThreadState_Get()->cframe->current_frame; }

// Null where it cannot be told cheaply.
inline FrameId calling_frame() { return PyThreadState_Get()->cframe->current_frame->previous; }

#else

inline FrameId id_of(PyFrameObject* frame) { return frame; }

inline FrameId present_frame() { return PyEval_GetFrame(); }

inline FrameId calling_frame() { return nullptr; }

#endif

}  // namespace gen_tests
