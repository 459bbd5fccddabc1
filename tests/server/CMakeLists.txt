foreach(name test-serve test-serve-live test-serve-perf)
  threadscope_test(${name}.c)
  target_sources(${name} PRIVATE serving.c)
endforeach()
