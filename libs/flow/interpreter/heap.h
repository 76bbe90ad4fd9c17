// The interpreter's values, the objects that they refer to, and its budget.
#pragma once

#include <list>
#include <string>
#include <unordered_map>
#include <vector>

#include "program/program.h"

namespace tripod::flow::interpreter {

using program::FieldId;
using program::MethodId;
using program::TypeId;

struct Object;

// Objects compare their types as text.
inline constexpr std::size_t kMaxTypeBytes = 1024;

// What a register holds. A long or a double lives in the first of its two registers, a float as its
// bits, and null is the number 0.
struct Value {
  std::int64_t bits = 0;
  Object* object = nullptr;
  bool known = false;
  bool computed = false;    // A number that is not a literal of the code.
  bool maybe_null = false;  // Read from a field that may not have been assigned yet.

  static Value literal(std::int64_t bits) { return {.bits = bits, .known = true}; }
  static Value number(std::int64_t bits) { return {.bits = bits, .known = true, .computed = true}; }
  static Value of(Object* object) { return {.object = object, .known = object != nullptr}; }

  bool is_number() const { return known && object == nullptr; }
  bool is_null() const { return is_number() && bits == 0; }
  std::int32_t as_int() const { return static_cast<std::int32_t>(bits); }
};

// Whether both are known, and are one number, one object or equal strings.
bool same(const Value& left, const Value& right);

struct Object {
  enum class Kind : std::uint8_t {
    kString,
    kConstant,  // Of an immutable library class.
    kState,     // Of a mutable library class, or of any whose constructor has yet to run.
    kArray,
    kInstance,  // Of one of the app's classes.
    kCell,      // A static field, while its class is initialised and after.
  };

  Kind kind = Kind::kState;
  std::string_view type;  // A descriptor, or the simple name of a library class.
  std::u16string text;
  std::string bytes;            // Also the elements of an array of primitives, little-endian.
  std::vector<Value> slots;     // Also the elements of an array of objects.
  std::vector<FieldId> fields;  // Of an instance: which field each slot is.
  std::int64_t number = 0;

  MethodId decoder;              // Who revealed this text, if it was hidden.
  bool verbatim = false;         // An array that still holds the characters of a string.
  bool open_ended = false;       // An array of which only the first elements are known.
  std::uint32_t made_at = 0;     // The offset of its new-instance.
  std::vector<FieldId> holders;  // The fields that it was stored in.

  std::uint32_t region = 0;
  std::uint32_t stretch = 0;  // The only one that may write to it.
  bool frozen = false;        // Not even that one.
  bool kept = false;          // By a sweep.
  bool read_later = false;    // By another stretch.
  bool lost = false;          // Code that did not run may have changed it.

  bool is_mutable() const { return kind != Kind::kString && kind != Kind::kConstant; }
  bool is_container() const { return kind == Kind::kState || kind == Kind::kArray; }

  // Of an array.
  char element_type() const { return type[1]; }
  bool holds_objects() const { return element_type() == 'L' || element_type() == '['; }
  std::size_t length() const;
  Value element(std::size_t index) const;
  void set_element(std::size_t index, const Value& value);
};

// The bytes of one element, by its descriptor letter.
std::size_t element_size(char type);

// The objects that one method's survey made. Once it ends they never change.
struct Region {
  std::list<Object> objects;
  std::size_t bytes = 0;
  std::uint32_t id = 0;
  // A stretch is a run of instructions with no unknown branch in it. Stretches that follow one
  // branch share objects, so none of them may write to those.
  std::uint32_t stretch = 0;
  bool stale = false;      // An object was lost after another stretch had read it.
  bool exhausted = false;  // Something was left undone for want of steps or bytes.
  MethodId author;         // Who is credited with text that is revealed now.
};

class Heap {
 public:
  // Confines the steps spent during its life.
  class Allowance {
   public:
    Allowance(Heap& heap, std::int64_t steps);
    Allowance(const Allowance&) = delete;
    Allowance& operator=(const Allowance&) = delete;
    ~Allowance() { heap_.allowed_ += held_back_; }

   private:
    Heap& heap_;
    std::int64_t held_back_;
  };

  // Makes a region the current one during its life, with steps of its own.
  class Entry {
   public:
    Entry(Heap& heap, Region& region, std::int64_t steps);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    Heap& heap_;
    Region* outer_;
    std::int64_t outer_allowed_;
  };

  Heap(std::int64_t steps, std::size_t bytes) : steps_(steps), bytes_(bytes) {}

  Region& region() const { return *region_; }
  void begin_stretch() { region_->stretch = ++last_id_; }
  // Frees all of the current region that `roots` do not lead to.
  void sweep(std::span<const Value> roots);

  // These are false, or null, once the budget is spent.
  bool spend(std::int64_t steps) {
    if (steps > allowed_ || steps > steps_) return exhaust();
    allowed_ -= steps;
    steps_ -= steps;
    return true;
  }
  bool reserve(std::size_t bytes);

  // Bytes that outlive the region.
  bool reserve_for_good(std::size_t bytes);
  Object* make(Object::Kind kind, std::string_view type);
  Object* make_array(std::string_view type, std::int64_t length);
  // A string of a DEX file, which belongs to no region.
  Object* constant(std::string_view raw);

  bool is_own(const Object& object) const { return object.region == region_->id; }
  bool can_write(const Object& object) const {
    return object.stretch == region_->stretch && !object.frozen && !object.lost;
  }
  // Gives up on a value and all that it refers to, as it has reached code that does not run.
  void lose(const Value& value);
  // Forbids further writes to a value and all that it refers to.
  void freeze(const Value& value);

 private:
  bool exhaust();
  template <class Visit>
  void walk(const Value& value, Visit visit);

  std::int64_t steps_;
  std::int64_t allowed_ = 0;
  std::size_t bytes_;
  std::uint32_t last_id_ = 0;
  Region* region_ = nullptr;
  std::unordered_map<const char*, Object> constants_;
  std::vector<Object*> walk_;
};

}  // namespace tripod::flow::interpreter
