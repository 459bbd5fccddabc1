foreach(name test-serve test-serve-control test-serve-live test-serve-metrics test-serve-perf
             test-serve-saving)
  threadscope_test(${name}.c)
  target_sources(${name} PRIVATE serving.c)
endforeach()
target_link_libraries(test-serve PRIVATE ts-server)
threadscope_test(test-serve-harmless.c)
