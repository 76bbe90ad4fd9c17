add_executable(unruly_child unruly_child.cc)
target_link_libraries(unruly_child PRIVATE extractor_confined)
set_target_properties(unruly_child PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)

tripod_test(extractor SOURCES broker_test.cc feed_test.cc tool_listing_test.cc
            LINKS extractor_broker extractor_listing tripod_feed)
add_dependencies(extractor_test unruly_child tripod-extractor-feed)
