#include "flow/interpreter/fields.h"

#include <algorithm>

namespace tripod::flow::interpreter {
namespace {

using Kind = Object::Kind;
using Stage = Fields::Scope::Stage;

constexpr std::size_t kMaxHolders = 8;

bool holds_hidden_text(const Value& value) {
  const auto is_hidden = [](const Value& one) {
    return one.object != nullptr && one.object->kind == Kind::kString && one.object->decoder;
  };
  return is_hidden(value) || (value.object != nullptr && !value.object->lost &&
                              std::ranges::any_of(value.object->slots, is_hidden));
}

Constancy::Maker maker_of(const Fields::Scope& scope) {
  // Any other method may run again, on what its last run left.
  if (!scope.initialises) return {};
  return {scope.method, !scope.skipped_call};
}

}  // namespace

Fields::Fields(const program::Program& program, const Members& members, Library& library,
               Heap& heap, std::function<void(MethodId)> survey)
    : program_(program),
      members_(members),
      heap_(heap),
      constancy_(program, members, library, heap),
      survey_(std::move(survey)) {}

Fields::Scope* Fields::open(MethodId method) {
  const auto [entry, is_new] = scopes_.try_emplace(method);
  if (!is_new) return nullptr;
  entry->second = std::make_unique<Scope>();
  Scope& scope = *open_.emplace_back(entry->second.get());
  scope.method = method;
  const program::Method& named = program_.method(method);
  if (program_.text(named.name) == "<clinit>") scope.initialises = named.owner;
  return &scope;
}

void Fields::close(bool finished) {
  Scope& scope = current();
  open_.pop_back();
  scope.stage = finished ? Stage::kFinished : Stage::kFailed;
  std::erase_if(scope.stored, [](const auto& entry) { return !entry.second.known; });
  if (!finished || (!scope.initialises && scope.stored.empty())) {
    heap_.sweep({});
    scopes_[scope.method].reset();
    return;
  }
  std::vector<Value> roots;
  roots.reserve(scope.stored.size() + scope.cells.size());
  for (const auto& [field, value] : scope.stored) roots.push_back(value);
  for (const auto& [field, object] : scope.cells) roots.push_back(Value::of(object));
  heap_.sweep(roots);
  by_region_[scope.region.id] = &scope;
}

std::vector<FieldId> Fields::hidden_text_fields(MethodId method) {
  std::vector<FieldId> fields;
  const Scope* scope = scopes_[method].get();
  if (scope == nullptr) return fields;
  for (const auto& [field, value] : scope->stored) {
    if (holds_hidden_text(value)) fields.push_back(field);
  }
  for (const auto& [field, object] : scope->cells) {
    if (holds_hidden_text(object->slots[0])) fields.push_back(field);
  }
  return fields;
}

Fields::Scope* Fields::surveyed(MethodId method) {
  if (!scopes_.contains(method)) survey_(method);
  const auto found = scopes_.find(method);
  Scope* scope = found != scopes_.end() ? found->second.get() : nullptr;
  return scope != nullptr && (scope->stage == Stage::kFinished || scope == &current()) ? scope
                                                                                       : nullptr;
}

bool Fields::can_read_shared(Object& object) {
  if (object.lost) return false;
  const bool is_own = heap_.is_own(object);
  if (is_own && object.stretch != heap_.region().stretch) object.read_later = true;
  if (!object.is_container() || object.holders.empty()) return true;
  const Scope& scope = is_own ? current() : *by_region_.at(object.region);
  const bool nested =
      object.kind == Kind::kArray && object.holds_objects() && object.type != "[Ljava/lang/String;";
  const bool readable = std::ranges::all_of(object.holders, [&](FieldId field) {
    return constancy_.is_only_read(field, maker_of(scope), nested);
  });
  // It cannot change any more, so the answer stands.
  if (readable && !is_own) object.holders.clear();
  return readable;
}

bool Fields::is_reference(FieldId field) const {
  return program_.descriptor(program_.field(field).type).size() > 1;
}

void Fields::hold(const Value& value, FieldId field) {
  Object* object = value.object;
  if (object == nullptr || !object->is_container() || !heap_.is_own(*object)) return;
  if (std::ranges::find(object->holders, field) != object->holders.end()) return;
  if (object->holders.size() == kMaxHolders) return heap_.lose(value);
  object->holders.push_back(field);
}

Value Fields::initial_value(FieldId field) {
  const auto [entry, is_new] = initial_values_.try_emplace(field);
  if (is_new) entry->second = read_initial_value(field);
  return entry->second;
}

Value Fields::read_initial_value(FieldId field) {
  using Encoded = dex::EncodedValue::Kind;
  const program::Class& owner = *program_.find_class(program_.field(field).owner);
  if (!heap_.spend(std::ssize(owner.fields) / 2)) return {};
  const std::optional<dex::EncodedValue> value = program_.initial_value(field);
  if (!value || value->kind == Encoded::kNull) return Value::literal(0);
  if (value->kind == Encoded::kString) {
    const auto index = static_cast<std::uint64_t>(value->number);
    if (index >= owner.dex->file.count(dex::Table::kString)) return {};
    return Value::of(heap_.constant(owner.dex->file.string(index)));
  }
  const bool is_number = value->kind >= Encoded::kInteger && value->kind <= Encoded::kDouble;
  return is_number ? Value::literal(value->number) : Value();
}

Object* Fields::cell(Scope& scope, FieldId field) {
  if (const auto found = scope.cells.find(field); found != scope.cells.end()) return found->second;
  const Value value = initial_value(field);
  Object* made = heap_.make(Kind::kCell, "");
  if (made == nullptr) return nullptr;
  made->slots = {value};
  return scope.cells[field] = made;
}

Value Fields::initialised_value(FieldId field, MethodId initialiser) {
  Scope* scope = surveyed(initialiser);
  if (scope == nullptr || !constancy_.is_assigned_only_by(field, maker_of(*scope))) return {};
  if (scope->stage == Stage::kFinished && !scope->cells.contains(field))
    return initial_value(field);
  const bool is_late = scope->forked && !scope->cells.contains(field);
  Object* held = cell(*scope, field);
  if (held == nullptr || !can_read(*held)) return {};
  // Any write to it from now on is one that may not happen.
  if (is_late) held->frozen = held->read_later = true;
  const Value value = held->slots[0];
  // A call that was skipped may have changed it through the field.
  if (scope->skipped_call && value.object != nullptr && value.object->is_container() &&
      !can_read_shared(*value.object)) {
    return {};
  }
  return value;
}

Value Fields::settled_value(FieldId field, MethodId reader) {
  const std::vector<MethodId>& writers = constancy_.writers(field);
  if (writers.size() != 1) return {};
  const Scope* scope = surveyed(writers[0]);
  if (scope == nullptr || scope == &current()) return {};
  const auto found = scope->stored.find(field);
  if (found == scope->stored.end()) return {};
  Value value = found->second;
  // The writer's own test for null is lazy initialisation, and ends in this value either way.
  if (reader == writers[0]) value.maybe_null = false;
  return value;
}

Value Fields::get_static(FieldId field, MethodId reader) {
  if (const auto found = current().assigned.find(field); found != current().assigned.end()) {
    return found->second;
  }
  if (constancy_.writers(field).empty()) return initial_value(field);
  const TypeId owner = program_.field(field).owner;
  const auto [entry, is_new] = initialisers_.try_emplace(owner);
  if (is_new) entry->second = members_.class_initialiser(owner);
  if (entry->second && constancy_.is_assigned_only_by(field, {entry->second, true})) {
    return initialised_value(field, entry->second);
  }
  return initial_value(field).is_null() ? settled_value(field, reader) : Value();
}

Value Fields::get(const Value& owner, FieldId field, MethodId reader) {
  if (!owner.known || (owner.object != nullptr && owner.object->lost)) {
    return settled_value(field, reader);
  }
  Object* object = owner.object;
  if (object == nullptr || object->kind != Kind::kInstance || !can_read(*object)) return {};
  const bool is_private = heap_.is_own(*object) && !object->frozen &&
                          !(current().initialises && current().skipped_call);
  if (!is_private) {
    const Scope& scope = heap_.is_own(*object) ? current() : *by_region_.at(object->region);
    const std::vector<MethodId>& writers = constancy_.writers(field);
    const auto builds = [&](MethodId writer) {
      return constancy_.assigns_only_its_receiver(writer, field) ||
             (scope.initialises && writer == scope.method);
    };
    if (!heap_.spend(std::ssize(writers)) || !std::ranges::all_of(writers, builds)) return {};
  }
  if (!heap_.spend(std::ssize(object->fields) / 8)) return {};
  const auto found = std::ranges::find(object->fields, field);
  if (found == object->fields.end()) return Value::literal(0);
  return object->slots[found - object->fields.begin()];
}

bool Fields::put_static(FieldId field, const Value& value) {
  Scope& scope = current();
  if (scope.initialises != program_.field(field).owner || scope.in_dead_code) {
    if (!heap_.reserve(sizeof(Object))) return false;
    Value& held = scope.assigned[field];
    if (held.object != value.object) heap_.lose(held);
    held = value;
    return true;
  }
  // After an unknown branch the write may not happen. A number could then be either value; an
  // object is this one or absent.
  const bool is_first = !scope.cells.contains(field);
  Object* held = cell(scope, field);
  if (held == nullptr) {
    scope.stage = Stage::kFailed;
    return false;
  }
  const bool was_absent = is_first && is_reference(field) && held->slots[0].is_null();
  if (!heap_.can_write(*held) || (scope.forked && is_first && !was_absent)) {
    heap_.lose(Value::of(held));
    return false;
  }
  hold(value, field);
  held->slots[0] = value;
  held->slots[0].maybe_null |= scope.forked;
  return true;
}

bool Fields::put(const Value& owner, FieldId field, const Value& value) {
  Object* object = owner.object;
  if (object == nullptr || object->kind != Kind::kInstance || !heap_.can_write(*object) ||
      !heap_.spend(std::ssize(object->fields) / 8)) {
    return false;
  }
  const auto place = std::ranges::find(object->fields, field) - object->fields.begin();
  if (place == std::ssize(object->fields)) {
    if (!heap_.reserve(2 * sizeof(Value))) return false;
    object->fields.push_back(field);
    object->slots.emplace_back();
  }
  hold(value, field);
  object->slots[place] = value;
  return true;
}

bool Fields::has_one_constructor(TypeId type) {
  const auto methods = program_.find_class(type)->methods;
  return heap_.spend(std::ssize(methods) / 2) &&
         std::ranges::count_if(methods, [&](const dex::DefinedMethod& method) {
           return members_.is_constructor({method.index});
         }) == 1;
}

bool Fields::observe(FieldId field, const Value& value) {
  Scope& scope = current();
  if (scope.in_dead_code || scope.initialises || constancy_.writers(field).size() != 1)
    return false;
  // Until its writer has run a field is 0, which only a constructor's first steps rule out.
  const bool is_certain = value.known && !scope.forked && members_.is_constructor(scope.method) &&
                          program_.method(scope.method).owner == program_.field(field).owner &&
                          has_one_constructor(program_.field(field).owner);
  Value stored = value;
  stored.maybe_null |= !is_certain;
  if (!is_certain && value.object == nullptr) stored = {};
  const auto [entry, is_new] = scope.stored.try_emplace(field, stored);
  if (!is_new && !same(entry->second, stored)) entry->second = {};
  scope.assigned.erase(field);
  hold(value, field);
  heap_.freeze(value);
  return true;
}

void Fields::forget_assignments() {
  for (const auto& [field, value] : current().assigned) heap_.lose(value);
  current().assigned.clear();
}

}  // namespace tripod::flow::interpreter
