#include "flow/interpreter/heap.h"

#include <algorithm>
#include <cstring>

#include "flow/interpreter/codecs.h"

namespace tripod::flow::interpreter {
namespace {

constexpr std::size_t kBytesPerStep = 16;

}  // namespace

bool same(const Value& left, const Value& right) {
  if (!left.known || !right.known) return false;
  if (left.object == right.object) return left.bits == right.bits;
  const auto is_string = [](const Value& value) {
    return value.object != nullptr && value.object->kind == Object::Kind::kString;
  };
  return is_string(left) && is_string(right) && left.object->text == right.object->text;
}

std::size_t element_size(char type) {
  if (type == 'Z' || type == 'B') return 1;
  if (type == 'C' || type == 'S') return 2;
  return dex::is_wide(type) ? 8 : 4;
}

std::size_t Object::length() const {
  return holds_objects() ? slots.size() : bytes.size() / element_size(element_type());
}

Value Object::element(std::size_t index) const {
  if (holds_objects()) return slots[index];
  const std::size_t size = element_size(element_type());
  std::uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * size], size);
  const std::size_t spare = element_type() == 'C' ? 0 : 64 - (8 * size);
  return Value::number(static_cast<std::int64_t>(bits << spare) >> spare);
}

void Object::set_element(std::size_t index, const Value& value) {
  if (holds_objects()) {
    slots[index] = value;
    return;
  }
  const std::size_t size = element_size(element_type());
  verbatim = verbatim && std::memcmp(&bytes[index * size], &value.bits, size) == 0;
  std::memcpy(&bytes[index * size], &value.bits, size);
}

Heap::Allowance::Allowance(Heap& heap, std::int64_t steps)
    : heap_(heap), held_back_(std::max<std::int64_t>(heap.allowed_ - steps, 0)) {
  heap_.allowed_ -= held_back_;
}

Heap::Entry::Entry(Heap& heap, Region& region, std::int64_t steps)
    : heap_(heap),
      outer_(std::exchange(heap.region_, &region)),
      outer_allowed_(std::exchange(heap.allowed_, steps)) {
  region.id = ++heap.last_id_;
  heap.begin_stretch();
}

Heap::Entry::~Entry() {
  heap_.region_ = outer_;
  heap_.allowed_ = outer_allowed_;
}

bool Heap::exhaust() {
  region_->exhausted = true;
  return false;
}

bool Heap::reserve(std::size_t bytes) {
  if (bytes > bytes_) return exhaust();
  if (!spend(static_cast<std::int64_t>(bytes / kBytesPerStep))) return false;
  bytes_ -= bytes;
  region_->bytes += bytes;
  return true;
}

bool Heap::reserve_for_good(std::size_t bytes) {
  if (!reserve(bytes)) return false;
  region_->bytes -= bytes;
  return true;
}

Object* Heap::make(Object::Kind kind, std::string_view type) {
  if (type.size() > kMaxTypeBytes || !reserve(sizeof(Object))) return nullptr;
  Object& object = region_->objects.emplace_back();
  object.kind = kind;
  object.type = type;
  object.region = region_->id;
  object.stretch = region_->stretch;
  return &object;
}

Object* Heap::make_array(std::string_view type, std::int64_t length) {
  if (length < 0 || length > INT32_MAX || type.size() < 2 || type[0] != '[') return nullptr;
  Object* array = make(Object::Kind::kArray, type);
  if (array == nullptr) return nullptr;
  const std::size_t size = array->holds_objects() ? sizeof(Value) : element_size(type[1]);
  if (!reserve(size * length)) return nullptr;
  if (array->holds_objects()) {
    array->slots.resize(length, Value::literal(0));
  } else {
    array->bytes.resize(size * length);
  }
  return array;
}

Object* Heap::constant(std::string_view raw) {
  if (const auto found = constants_.find(raw.data()); found != constants_.end()) {
    return &found->second;
  }
  if (!reserve_for_good(sizeof(Object) + (2 * raw.size()))) return nullptr;
  std::optional<std::u16string> text = decode_text(raw, Charset::kModifiedUtf8);
  if (!text) return nullptr;
  Object& object = constants_[raw.data()];
  object.kind = Object::Kind::kString;
  object.type = "String";
  object.text = *std::move(text);
  return &object;
}

// `visit` says whether the object is new to it.
template <class Visit>
void Heap::walk(const Value& value, Visit visit) {
  const auto reach = [&](const Value& reached) {
    Object* object = reached.object;
    if (object != nullptr && is_own(*object) && visit(*object)) {
      walk_.push_back(object);
    }
  };
  for (reach(value); !walk_.empty();) {
    const Object* object = walk_.back();
    walk_.pop_back();
    for (const Value& slot : object->slots) reach(slot);
  }
}

void Heap::lose(const Value& value) {
  walk(value, [&](Object& object) {
    if (!object.is_mutable() || std::exchange(object.lost, true)) return false;
    region_->stale |= object.read_later;
    return true;
  });
}

void Heap::sweep(std::span<const Value> roots) {
  std::size_t kept = 0;
  for (const Value& root : roots) {
    walk(root, [&](Object& object) {
      if (std::exchange(object.kept, true)) return false;
      kept += sizeof(Object) + (2 * object.text.size()) + object.bytes.size() +
              (sizeof(Value) * object.slots.size());
      return true;
    });
  }
  std::erase_if(region_->objects, [](const Object& object) { return !object.kept; });
  bytes_ += region_->bytes - std::min(kept, region_->bytes);
}

void Heap::freeze(const Value& value) {
  walk(value, [](Object& object) { return !std::exchange(object.frozen, true); });
}

}  // namespace tripod::flow::interpreter
