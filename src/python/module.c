#include "python/binding.h"

static PyModuleDef definition = { PyModuleDef_HEAD_INIT, .m_name = "threadscope._native",
                                  .m_doc = "The C half of threadscope. Use the package, not this.",
                                  .m_size = -1 };

PyMODINIT_FUNC PyInit__native (void); /* NOLINT(bugprone-reserved-identifier): Python's choice */

PyMODINIT_FUNC
PyInit__native (void)
{
  g_autoptr (PyObject) module = PyModule_Create (&definition);

  if (module == NULL || PyModule_AddStringConstant (module, "VERSION", TS_VERSION) < 0
      || !ts_py_columns_init (module) || !ts_py_events_init (module)
      || PyModule_AddFunctions (module, ts_py_log_functions) < 0
      || PyModule_AddFunctions (module, ts_py_follow_functions) < 0 || !ts_py_records_init (module)
      || PyModule_AddFunctions (module, ts_py_perf_functions) < 0
      || PyModule_AddFunctions (module, ts_py_kernel_event_functions) < 0)
    return NULL;
  return g_steal_pointer (&module);
}
