pkg_check_modules(FLOOR_DEFLATE REQUIRED IMPORTED_TARGET libdeflate)

add_executable(floor floor.cc)
target_link_libraries(floor PRIVATE tripod_base PkgConfig::FLOOR_DEFLATE)
add_executable(measure measure.cc)
target_link_libraries(measure PRIVATE tripod_base)
add_executable(multiply-reports multiply_reports.cc)
target_link_libraries(multiply-reports PRIVATE tripod_jobs)
