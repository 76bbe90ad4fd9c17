tripod_library(apk
  SOURCES binary_table.cc chunk.cc content_digest.cc crypto.cc file_list.cc file_type.cc
          manifest.cc manifest_values.cc module.cc open.cc proto_formats.cc resources.cc signers.cc
          signing_block.cc split_set.cc string_pool.cc xml.cc xml_resources.cc zip_package.cc
  USES archive)
