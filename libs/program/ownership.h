// Which classes are the app's own, and which came in a library.
#pragma once

#include "program/program.h"
#include "proto/app.pb.h"

namespace tripod::program {

// Malware borrows library names, so a name is only the first test. A library class
//   - lies in the package of a well-known library, outside the app's own package;
//   - never names a class of the app's own package, which did not exist when it was compiled;
//   - belongs to a web of such classes that refer to each other, and is not one of a few strays;
//   - does not lead to an API that no such library uses, such as that for SMS;
//   - is not in a cluster that the library proper never names, and that holds a component of the
//     manifest, a use of the network or the like, or a class that names the app.
// Whatever is in doubt, renamed libraries included, counts as the app's own.
class Ownership {
 public:
  Ownership(const Program& program, const pb::App& app);

  bool is_library(TypeId type) const {
    return type.value < library_.size() && library_[type.value];
  }
  bool is_library(MethodId method) const { return library_[program_.method(method).owner.value]; }

 private:
  const Program& program_;
  std::vector<bool> library_;
};

}  // namespace tripod::program
