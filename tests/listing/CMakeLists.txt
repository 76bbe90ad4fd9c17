tripod_test(listing
  SOURCES differential_test.cc faithfulness_test.cc listing_test.cc text_machine.cc
  USES listing apk)
