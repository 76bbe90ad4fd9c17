// What classes and variables are called in one method's listing.
#pragma once

#include <string>

#include "listing/routine.h"

namespace tripod::listing {

// No two things in one listing share a name. A clash shows only once both have been written, so the
// text must be written again if needs_rewrite() says so; the second time there is none.
class Names {
 public:
  // With no package, unless the name is obfuscated or two classes here share it.
  void put_type(std::string& out, Type type);

  // A name not given before, made from `hint` if that is a usable word and else from `type`.
  std::string new_variable(std::string_view hint, Type type);

  // Forgets the variables.
  bool needs_rewrite();

 private:
  struct Word {
    std::string text;
    Type type;  // The first class of this simple name.
    bool is_shared = false;
    bool begins_class = false;  // A qualified name begins with it.
    std::uint32_t variables = 0;
    bool is_variable = false;
  };

  Word& word(std::string_view text);

  program::IdTable table_;
  std::vector<Word> words_;
  bool clashed_ = false;
};

// The noun in a getter's name, or all of a field's.
std::string_view hint_from_member(std::string_view name, bool is_method);

}  // namespace tripod::listing
