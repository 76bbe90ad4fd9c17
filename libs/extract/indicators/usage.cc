#include "extract/indicators/usage.h"

#include <array>

#include "extract/indicators/words.h"

namespace tripod::extract {
namespace {

using dex::Op;
using program::MethodId;
using program::Operand;

// A step is one use followed, or kUnitsPerStep code units whose values are resolved.
constexpr std::int64_t kStepsPerApp = 200'000;
constexpr std::int64_t kStepsPerSearch = 1000;
constexpr std::int64_t kUnitsPerStep = 8;
constexpr std::size_t kMaxFanOut = 64;

enum class Effect : std::uint8_t { kConnects, kDials, kRuns, kNames, kWraps, kIgnores };

struct Api {
  std::string_view owner;  // The start of its descriptor.
  std::string_view names;  // Empty for all.
  Effect effect;
};

constexpr auto kApis = std::to_array<Api>({
    {"Ljava/net/URL;", "<init>", Effect::kConnects},
    {"Ljava/net/Socket;", "<init>", Effect::kConnects},
    {"Ljava/net/InetSocketAddress;", "<init> createUnresolved", Effect::kConnects},
    {"Ljava/net/Inet", "getByName getAllByName", Effect::kConnects},
    {"Ljavax/net/", "createSocket", Effect::kConnects},
    {"Landroid/net/", "createSocket getByName getAllByName addDnsServer", Effect::kConnects},
    {"Landroid/webkit/WebView;", "loadUrl postUrl", Effect::kConnects},
    {"Landroid/app/DownloadManager$Request;", "<init>", Effect::kConnects},
    {"Landroid/media/Media", "setDataSource", Effect::kConnects},
    {"Landroid/widget/VideoView;", "setVideoURI setVideoPath", Effect::kConnects},
    {"Lorg/apache/http/client/methods/", "<init> setURI", Effect::kConnects},
    {"Lorg/apache/http/HttpHost;", "<init>", Effect::kConnects},
    {"Lokhttp3/", "url host", Effect::kConnects},
    {"Lcom/squareup/okhttp/", "url host", Effect::kConnects},
    {"Lretrofit2/", "baseUrl", Effect::kConnects},
    {"Landroid/telephony/",
     "sendTextMessage sendMultipartTextMessage sendDataMessage sendUssdRequest", Effect::kDials},
    {"Ljava/lang/Runtime;", "exec", Effect::kRuns},
    {"Ljava/lang/ProcessBuilder;", "<init> command", Effect::kRuns},
    {"Ljava/net/URI;", "<init> create toURL toString resolve", Effect::kWraps},
    {"Landroid/net/Uri",
     "parse buildUpon scheme authority encodedAuthority path appendPath appendQueryParameter build "
     "toString",
     Effect::kWraps},
    {"Ljava/lang/String;",
     "<init> toString valueOf trim intern substring replace split toLowerCase", Effect::kWraps},
    {"Ljava/lang/Object;", "toString", Effect::kWraps},
    {"Ljava/lang/StringBu", "toString", Effect::kWraps},
    {"Ljava/util/", "asList get next iterator poll requireNonNull", Effect::kWraps},
    {"Ljava/lang/Object;", "getClass", Effect::kIgnores},
    {"Ljava/lang/String", "length isEmpty", Effect::kIgnores},
    {"Lkotlin/jvm/internal/Intrinsics;",
     "checkNotNull checkNotNullExpressionValue "
     "checkExpressionValueIsNotNull checkNotNullParameter checkParameterIsNotNull",
     Effect::kIgnores},
    {"Ljava/lang/String;", "equals", Effect::kNames},
    {"Landroid/util/Log;", "", Effect::kNames},
    {"Ljava/util/logging/", "", Effect::kNames},
    {"Ljava/lang/System;", "getProperty getenv loadLibrary load", Effect::kNames},
    {"Ljava/lang/Class", "", Effect::kNames},
    {"Ljava/io/File", "<init>", Effect::kNames},
    {"Landroid/content/pm/PackageManager;", "", Effect::kNames},
    {"Landroid/content/IntentFilter;", "<init> addAction addCategory", Effect::kNames},
    {"Landroid/content/res/AssetManager;", "", Effect::kNames},
    {"Landroid/content/res/XmlResourceParser;", "", Effect::kNames},
    {"Landroid/util/AttributeSet;", "", Effect::kNames},
    {"Lorg/xmlpull/",
     "getAttributeValue setFeature getFeature setProperty setPrefix startTag endTag require",
     Effect::kNames},
    {"Lorg/xml/sax/", "setFeature getFeature setProperty getProperty getValue", Effect::kNames},
    {"Ljavax/xml/", "setFeature setAttribute setProperty setOutputProperty newInstance",
     Effect::kNames},
    {"Lorg/w3c/dom/", "createElementNS getElementsByTagNameNS getAttributeNS", Effect::kNames},
});

// The one instruction that makes an operand, if there is just one.
const dex::Instruction* maker_of(const program::Values& values, Operand operand) {
  const auto origins = values.origins(operand);
  if (origins.size() != 1 || values.is_parameter(origins[0])) return nullptr;
  return &values.instruction(origins[0]);
}

}  // namespace

UsageFinder::UsageFinder(const program::Hierarchy& hierarchy)
    : program_(hierarchy.program()), members_(hierarchy), steps_(kStepsPerApp) {}

bool UsageFinder::spend(std::int64_t steps) {
  steps_ -= steps;
  const bool can = steps_ >= 0 && --steps_for_search_ >= 0;
  usage_.other |= !can;
  return can;
}

const program::Values* UsageFinder::values_of(MethodId method) {
  auto found = values_.find(method);
  if (found == values_.end()) {
    const std::optional<program::Body> body = program_.body(method);
    if (body && !spend(1 + (body->code.units() / kUnitsPerStep))) return nullptr;
    found = values_.emplace(method, program::Values::build(program_, method)).first;
  }
  if (!found->second) usage_.other = true;
  return found->second ? &*found->second : nullptr;
}

void UsageFinder::add(Node node) {
  if (seen_.insert(node).second) pending_.push_back(node);
}

void UsageFinder::add_site(program::Site site, Place place) {
  const program::Values* values = spend(1) ? values_of(site.method) : nullptr;
  const auto index = values != nullptr ? values->flow().index_at(site.offset) : std::nullopt;
  if (index) add({site.method, *index, place});
}

void UsageFinder::add_sites(std::span<const program::Site> sites, Place place) {
  if (!spend(std::ssize(sites) / kUnitsPerStep)) return;
  usage_.other |= sites.size() > kMaxFanOut;
  for (const program::Site site : sites.first(std::min(sites.size(), kMaxFanOut))) {
    if (site.op() != Op::kFieldPut && site.op() != Op::kStaticPut) add_site(site, place);
  }
}

void UsageFinder::add_origins(const Node& node, Operand operand, Place place) {
  for (const program::Value origin : current_->origins(operand)) {
    if (!spend(1)) return;
    // What holds it now is the caller's, or some field's, and they are not followed.
    const Op op = current_->is_parameter(origin) ? Op::kFieldGet : current_->instruction(origin).op;
    usage_.other |= op == Op::kFieldGet || op == Op::kStaticGet;
    add({node.method, origin, place});
  }
}

UsageFinder::Place UsageFinder::place_after(const Node& node, Operand before) const {
  const dex::Instruction* maker = maker_of(*current_, before);
  if (node.place != Place::kFirst) return Place::kInside;
  if (maker == nullptr || maker->op != Op::kConstString) {
    // After unknown text, only what starts with a dot can still be part of a host.
    const dex::Instruction* own =
        current_->is_parameter(node.value) ? nullptr : &current_->instruction(node.value);
    const bool is_suffix = own != nullptr && own->op == Op::kConstString &&
                           program_.text(current_->dex().strings[own->index]).starts_with('.');
    return is_suffix ? Place::kAfterScheme : Place::kInside;
  }
  const std::string_view text = program_.text(current_->dex().strings[maker->index]);
  if (text.empty()) return Place::kFirst;
  if (is_listed(text, "tel: sms: smsto:")) return Place::kAfterTel;
  return text.ends_with("//") || text.ends_with("//%s") || contains(text.substr(0, 12), "://%s")
             ? Place::kAfterScheme
             : Place::kInside;
}

UsageFinder::Place UsageFinder::place_in_builder(const Node& node, std::uint32_t append) const {
  const auto origins = current_->origins({append, 0});
  if (origins.size() != 1 || current_->is_parameter(origins[0])) return Place::kInside;
  // What was appended last: by the call that returned the builder, or by a later one on it.
  std::uint32_t last = origins[0];
  const auto uses = current_->uses(last);
  const auto own = std::ranges::lower_bound(uses, append, {}, &Operand::instruction);
  if (own != uses.begin()) last = std::prev(own)->instruction;
  const dex::Instruction* maker = maker_of(*current_, {last, 1});
  const bool is_empty =
      current_->instruction(last).op == Op::kInvokeDirect &&
      (current_->operand_count(last) == 1 || (maker != nullptr && maker->op == Op::kConst));
  return is_empty ? node.place : place_after(node, {last, 1});
}

bool UsageFinder::follow_known_api(const Node& node, Operand use, MethodId callee) {
  const std::string_view owner = program_.descriptor(program_.method(callee).owner);
  const std::string_view name = program_.text(program_.method(callee).name);
  const auto* const api = std::ranges::find_if(kApis, [&](const Api& one) {
    return owner.starts_with(one.owner) && (one.names.empty() || is_listed(name, one.names));
  });
  if (api == kApis.end()) return false;
  if (api->effect == Effect::kNames) usage_.named = true;
  if (api->effect == Effect::kWraps) {
    usage_.dialled |= node.place == Place::kAfterTel && name == "parse";
    const bool is_later = use.slot != 0 && !name.ends_with("uthority") && name != "<init>";
    const Place place = is_later ? Place::kInside : node.place;
    add({node.method, use.instruction, place});
    if (use.slot != 0 && (name == "<init>" || owner.ends_with("$Builder;"))) {
      add_origins(node, {use.instruction, 0}, place);
    }
  }
  if (api->effect == Effect::kDials || api->effect == Effect::kRuns) {
    const bool is_number = api->effect == Effect::kDials && use.slot == 1;
    usage_.dialled |= is_number && node.place == Place::kFirst;
    usage_.sent |= !is_number;
    usage_.other = true;
  }
  if (api->effect == Effect::kConnects) {
    // The last argument of URL(protocol, host, file) and URL(context, spec) is a path.
    const bool is_path = owner == "Ljava/net/URL;" && use.slot > 2;
    usage_.connected |= node.place <= Place::kAfterScheme && !is_path;
    usage_.other = true;
    const dex::Instruction* port = maker_of(*current_, {use.instruction, use.slot + 1});
    if (port != nullptr && port->op == Op::kConst && port->literal > 0 &&
        port->literal <= UINT16_MAX && node.place == Place::kFirst) {
      usage_.port = static_cast<int>(port->literal);
    }
  }
  return true;
}

void UsageFinder::follow_into_app(const Node& node, Operand use, MethodId callee) {
  if (!spend(members_.fan_out(callee))) return;
  const auto targets = members_.targets(callee, current_->instruction(use.instruction).op);
  if (targets.empty() || targets.size() > kMaxFanOut) {
    usage_.other = true;
    return;
  }
  for (const MethodId target : targets) {
    const program::Values* values = values_of(target);
    if (values != nullptr && use.slot < values->parameter_count()) {
      add({target, values->parameter(use.slot), node.place});
    }
  }
}

void UsageFinder::follow_call(const Node& node, Operand use) {
  const std::uint32_t call = use.instruction;
  const MethodId callee = current_->dex().methods[current_->instruction(call).index];
  if (follow_known_api(node, use, callee)) return;
  const std::string_view owner = program_.descriptor(program_.method(callee).owner);
  const std::string_view name = program_.text(program_.method(callee).name);
  const bool is_string = owner == "Ljava/lang/String;";
  if (owner.starts_with("Ljava/lang/StringBu") && (name == "append" || name == "<init>")) {
    const Place place =
        use.slot == 0 || name == "<init>" ? node.place : place_in_builder(node, call);
    add({node.method, call, place});
    add_origins(node, {call, 0}, place);
  } else if (is_string && (name == "concat" || name == "format")) {
    add({node.method, call, use.slot == 0 ? node.place : place_after(node, {call, use.slot - 1})});
  } else if (owner.starts_with("Ljava/util/") && is_listed(name, "add put offer")) {
    if (use.slot != 0) add_origins(node, {call, 0}, node.place);
    usage_.other = true;
  } else if (name == "<init>" && (owner.ends_with("Exception;") || owner.ends_with("Error;"))) {
    usage_.named = true;
  } else if (members_.resolve(callee)) {
    follow_into_app(node, use, callee);
  } else {
    usage_.other = true;
  }
}

void UsageFinder::follow(const Node& node, Operand use) {
  const dex::Instruction& instruction = current_->instruction(use.instruction);
  const Op op = instruction.op;
  if (op >= Op::kInvokeVirtual && op <= Op::kInvokeInterface) {
    follow_call(node, use);
  } else if (op == Op::kArrayGet || op == Op::kFilledNewArray) {
    add({node.method, use.instruction, node.place});
  } else if (op == Op::kArrayPut) {
    if (use.slot == 0) add_origins(node, {use.instruction, 1}, node.place);
  } else if (op == Op::kFieldPut || op == Op::kStaticPut) {
    const program::FieldId field = members_.resolve(current_->dex().fields[instruction.index]);
    usage_.other |= !field;
    if (field) add_sites(members_.sites(field), node.place);
  } else if (op == Op::kReturn) {
    // The platform may call a method that overrides one of its own.
    usage_.other |=
        (program_.definition(node.method)->access & (dex::kStatic | dex::kPrivate)) == 0;
    if (spend(members_.fan_out(node.method)))
      add_sites(members_.hierarchy().callers(node.method), node.place);
  } else if (dex::is_invoke(op)) {
    usage_.other = true;
  }
}

Usage UsageFinder::find(MethodId method, std::uint32_t offset, bool until_other) {
  usage_ = {};
  seen_.clear();
  pending_.clear();
  steps_for_search_ = kStepsPerSearch;
  add_site({method, offset}, Place::kFirst);
  // Breadth first, so that the budget goes to the nearest uses.
  for (std::size_t next = 0; next < pending_.size();) {
    const Node node = pending_[next++];
    current_ = values_of(node.method);
    for (const Operand use : current_->uses(node.value)) {
      if ((until_other && usage_.other) || !spend(1)) return usage_;
      follow(node, use);
    }
  }
  return usage_;
}

}  // namespace tripod::extract
