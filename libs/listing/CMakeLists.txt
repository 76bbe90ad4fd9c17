tripod_library(listing
  SOURCES checker.cc expression_printer.cc expressions.cc flat_outline.cc graph.cc layout.cc
          listing.cc literals.cc locks.cc loops.cc names.cc nested_outline.cc object_printer.cc
          reading.cc statement_printer.cc terms.cc types.cc variables.cc
  USES program)
