tripod_test(metrics SOURCES metrics_test.cc LINKS tools_metrics)
