#include "flow/intents.h"

#include <algorithm>
#include <set>

#include "base/class_names.h"

namespace tripod::flow {
namespace {

using Kind = Constant::Kind;

constexpr std::string_view kApkType = "application/vnd.android.package-archive";
// What the system does with an intent's data, by its action.
constexpr auto kEffects = std::to_array<std::pair<const char*, const char*>>({
    {"android.intent.action.CALL", "phone.call"},
    {"android.intent.action.DELETE", "package.uninstall"},
    {"android.intent.action.INSTALL_PACKAGE", "package.install"},
    {"android.intent.action.UNINSTALL_PACKAGE", "package.uninstall"},
    {"android.intent.action.VIEW", "link.open"},
});

// What the code is seen to set on an intent.
struct Address {
  std::set<std::string> classes;  // Descriptors.
  std::set<std::string> actions;
  bool unknown = false;
  bool installs = false;
};

class AddressReader {
 public:
  AddressReader(Constants& constants, MethodId method)
      : constants_(constants),
        program_(constants.hierarchy().program()),
        trace_(constants.trace_from(method)) {}

  Address read(const Place& user, std::uint32_t slot) && {
    read_origins(user, slot);
    return std::move(address_);
  }

 private:
  void read_origins(const Place& user, std::uint32_t slot) {
    for (const Place& origin : trace_.origins(user, slot)) {
      const bool is_new =
          !origin.is_parameter() && origin.instruction().op == dex::Op::kNewInstance;
      const bool on_intent =
          origin.is_call() &&
          program_.descriptor(program_.method(origin.called()).owner) == "Landroid/content/Intent;";
      if (on_intent && trace_.step()) {
        read_origins(origin, 0);  // A setter, which returns its receiver, or a chooser.
        continue;
      }
      const std::size_t known_before = address_.classes.size();
      for (const Place& call : trace_.calls_on(origin)) read_call(call);
      address_.unknown |= !is_new && address_.classes.size() == known_before;
    }
  }

  void read_call(const Place& call) {
    const program::Method& called = program_.method(call.called());
    const std::string_view name = program_.text(called.name);
    const std::string proto = program_.proto_name(called.proto);
    const std::uint32_t last = call.operand_count() - 1;
    const bool constructs = name == "<init>";
    if (name == "setClass" || name == "setClassName" || name == "setComponent" ||
        (constructs && proto.ends_with("Class;)V"))) {
      for (Constant& target : constants_.of(trace_, call, last)) {
        if (target.kind == Kind::kText) target.value = descriptor_of(target.value);
        address_.unknown |= !target.is_exact();
        if (target.is_exact() && target.kind != Kind::kNumber)
          address_.classes.insert(target.value);
      }
    }
    if (name == "setAction" || (constructs && proto.starts_with("(Ljava/lang/String;"))) {
      for (const Constant& action : constants_.of(trace_, call, 1)) {
        address_.unknown |= !action.is_exact() && address_.classes.empty();
        if (action.is_exact()) address_.actions.insert(action.value);
      }
    }
    if (constructs && proto.starts_with("(Landroid/content/Intent;") && trace_.step())
      read_origins(call, 1);
    if (name == "setType" || name == "setDataAndType") {
      address_.installs |=
          std::ranges::count(constants_.of(trace_, call, last), kApkType, &Constant::value) > 0;
    }
  }

  Constants& constants_;
  const program::Program& program_;
  Trace trace_;
  Address address_;
};

bool listens(const pb::Component& component, const std::set<std::string>& actions) {
  return std::ranges::any_of(component.filters(), [&](const pb::IntentFilter& filter) {
    return std::ranges::any_of(filter.actions(),
                               [&](const std::string& action) { return actions.contains(action); });
  });
}

// The receivers that code registers for one of `actions`, or for actions that cannot be made out.
void add_registered(const FlowInputs& inputs, const Address& address, Delivery& delivery) {
  Constants& constants = inputs.constants;
  const program::Program& program = constants.hierarchy().program();
  for (const MethodId method :
       constants.hierarchy().methods_named(program.find_string("registerReceiver"))) {
    for (const program::Site site : program.sites(method)) {
      if (!inputs.graph.is_rooted(site.method) || constants.ownership().is_library(site.method))
        continue;
      const auto call = place_of(constants.bodies(), site);
      if (!call) continue;
      Trace trace = constants.trace_from(site.method);
      bool matches = address.unknown;
      for (const Place& filter : trace.origins(*call, 2)) {
        for (const Place& setter : trace.calls_on(filter)) {
          for (const Constant& action : constants.of(trace, setter, 1))
            matches |= address.actions.contains(action.value);
        }
      }
      const auto classes = matches ? constants.classes(trace, *call, 1) : std::nullopt;
      if (classes)
        delivery.components.insert(delivery.components.end(), classes->begin(), classes->end());
    }
  }
}

}  // namespace

Delivery find_delivery(const FlowInputs& inputs, const Place& call, std::uint32_t slot,
                       pb::Entry::Kind kind) {
  const program::Hierarchy& hierarchy = inputs.constants.hierarchy();
  const Address address = AddressReader(inputs.constants, call.method).read(call, slot);
  const bool guess = address.unknown && !inputs.constants.ownership().is_library(call.method);
  Delivery delivery{.guessed = guess};
  for (const program::Root& root : inputs.graph.entries().roots()) {
    if (root.component == nullptr || root.kind != kind) continue;
    if (address.classes.contains(std::string(hierarchy.descriptor(root.type))) ||
        (address.classes.empty() && listens(*root.component, address.actions)) ||
        (guess && !inputs.constants.ownership().is_library(root.type))) {
      delivery.components.push_back(root.type);
    }
  }
  if (kind == pb::Entry::receiver && address.classes.empty())
    add_registered(inputs, address, delivery);

  const auto is_foreign = [&](const std::string& name) {
    return hierarchy.program().find_class(hierarchy.find(name)) == nullptr;
  };
  const auto is_public = [](const std::string& action) { return action.starts_with("android."); };
  const bool is_local = hierarchy.descriptor(hierarchy.program().method(call.called()).owner)
                            .ends_with("/LocalBroadcastManager;");
  // An intent that cannot be made out is taken to go to another of the app's components, if it has
  // any.
  const TypeId sender = hierarchy.program().method(call.method).owner;
  const bool stays_inside = std::ranges::any_of(
      delivery.components, [&](TypeId type) { return !address.unknown || type != sender; });
  const bool leaves = address.classes.empty()
                          ? !stays_inside || std::ranges::any_of(address.actions, is_public)
                          : std::ranges::any_of(address.classes, is_foreign);
  if (!leaves || is_local) return delivery;
  delivery.sinks = {"ipc.send"};
  if (address.installs) {
    delivery.sinks.emplace_back("package.install");
    return delivery;
  }
  for (const auto& [action, capability] : kEffects) {
    if (address.actions.contains(action)) delivery.sinks.emplace_back(capability);
  }
  return delivery;
}

}  // namespace tripod::flow
