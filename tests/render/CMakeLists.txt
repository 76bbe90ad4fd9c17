tripod_test(render SOURCES render_test.cc USES render)
