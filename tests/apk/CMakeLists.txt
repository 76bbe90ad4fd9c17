tripod_test(apk
  SOURCES container_test.cc editing.cc resource_test.cc signing_test.cc xml_test.cc zip_test.cc
  USES apk)
