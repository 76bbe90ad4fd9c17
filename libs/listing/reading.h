// The control flow that a listing's text gives, read as a Java programmer would read it.
#pragma once

#include "listing/printed.h"

namespace tripod::listing {

// A moment in the text: an instruction, or a place between two.
struct Point {
  std::uint32_t instruction = kNone;
  std::uint32_t next = kNone;   // kNone runs off the end of the text.
  std::uint32_t taken = kNone;  // Where the text goes when an `if` instruction would jump.
  std::uint32_t guard = kNone;  // The innermost try around it.
  std::uint32_t cases = kNone;  // Of a switch; `next` is then its default.
};

struct Reading {
  struct Handler {
    std::uint32_t type;
    std::uint32_t point;
  };
  struct Try {
    std::uint32_t outer;
    std::vector<Handler> handlers;
  };
  struct Key {
    std::int32_t key;
    std::uint32_t point;
  };

  std::vector<Point> points;  // The first is the start.
  std::vector<Try> tries;
  std::vector<std::vector<Key>> switches;
};

// Keywords, braces and labels come from the text alone. An error if it is not well formed.
Result<Reading> read_back(const Printed& printed);

}  // namespace tripod::listing
