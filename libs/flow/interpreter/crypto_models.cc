// javax.crypto and MessageDigest. An algorithm's name is its object's text.
#include "flow/interpreter/call.h"
#include "flow/interpreter/ciphers.h"
#include "flow/interpreter/machine.h"

namespace tripod::flow::interpreter {
namespace {

using Kind = Object::Kind;

// What OpenSSL's work costs, in steps of about the same time.
constexpr std::size_t kKeyScheduleSteps = 200;
constexpr std::size_t kBlowfishScheduleSteps = 4000;
constexpr std::size_t kCipherStepsPerByte = 8;
constexpr std::size_t kStepsPerRound = 24;
constexpr std::size_t kMaxNameLength = 64;
constexpr std::int64_t kEncryptMode = 1;
constexpr std::int64_t kDecryptMode = 2;

Value instance(Call& call, Kind kind, std::string_view type) {
  const std::u16string_view name = call.text(0);
  if (name.size() > kMaxNameLength) return {};
  Object& object = call.make(kind, type, 2 * name.size());
  object.text = name;
  return Value::of(&object);
}

Value hold(Call& call, std::string_view bytes, std::int64_t number = 0) {
  Object& spec = call.construct(Kind::kConstant, bytes.size());
  spec.bytes = bytes;
  spec.number = number;
  return Call::done();
}

Value hold_bytes(Call& call) { return hold(call, call.ranged(call.bytes(1), 1)); }

template <int kSize>
Value des_spec(Call& call) {
  return hold(call, call.slice(call.bytes(1), call.count() > 2 ? call.number(2) : 0, kSize));
}

Value password_spec(Call& call) {
  const std::u16string password = call.chars(1);
  const std::string_view salt = call.bytes(2);
  const std::vector sizes = {Value::number(call.number(3)), Value::number(call.number(4))};
  Object& spec = call.construct(Kind::kConstant, (2 * password.size()) + salt.size());
  spec.text = password;
  spec.bytes = salt;
  spec.slots = sizes;
  return Call::done();
}

std::string derive(Call& call, std::string_view algorithm, const Object& spec) {
  if (!call.require(spec.slots.size() == 2)) return {};
  const std::int64_t rounds = spec.slots[0].bits;
  const std::int64_t bits = spec.slots[1].bits;
  call.require(rounds > 0 && bits > 0 && bits <= 4096 && bits % 8 == 0);
  if (!call.spend(spec.text.size() + spec.bytes.size())) return {};
  const std::string password = call.need(encode_text(spec.text, Charset::kUtf8));
  // Obfuscators derive the same key for every string.
  const std::string request = fmt::format("{} {} {} {} {}{}", algorithm, rounds, bits,
                                          password.size(), password, spec.bytes);
  auto& [last_request, key] = call.machine().last_derivation();
  if (request == last_request) return key;
  if (!call.spend(rounds * ((bits + 159) / 160) * kStepsPerRound)) return {};
  key = call.need(pbkdf2(algorithm, password, spec.bytes, rounds, bits / 8));
  last_request = call.ok() ? request : "";
  return key;
}

Value generate_secret(Call& call) {
  constexpr std::string_view kDerivation = "PBKDF2WITHHMAC";
  const std::string algorithm = upper_name(call.read(0).text);
  const std::string bytes =
      algorithm.starts_with(kDerivation)
          ? derive(call, algorithm.substr(kDerivation.size()), call.read(1, "PBEKeySpec"))
          : call.read(1, algorithm == "DES" ? "DESKeySpec" : "DESedeKeySpec").bytes;
  Object& key = call.make(Kind::kConstant, "SecretKeySpec", bytes.size());
  key.bytes = bytes;
  // The factory sets the parity bits of a DES key, which the cipher ignores but getEncoded shows.
  key.open_ended = !algorithm.starts_with(kDerivation);
  return Value::of(&key);
}

Value encoded_key(Call& call) {
  return call.read(0).open_ended ? Value() : call.byte_array(call.read(0).bytes);
}

Value init_cipher(Call& call) {
  const std::int64_t mode = call.number(1);
  call.require(mode == kEncryptMode || mode == kDecryptMode);
  call.read(2, "SecretKeySpec");
  std::vector setup = {call.value(2)};
  if (call.count() > 3 && call.read(3).type != "SecureRandom") {
    call.require(call.read(3).type == "IvParameterSpec" || call.read(3).type == "GCMParameterSpec");
    setup.push_back(call.value(3));
  }
  Object& cipher = call.write(0);
  cipher.number = mode;
  cipher.slots = setup;
  return Call::done();
}

Value do_final(Call& call) {
  const Object& cipher = call.read(0, "Cipher");
  if (cipher.slots.empty()) return {};
  const std::string transformation = upper_name(cipher.text);
  CipherSetup setup{transformation, cipher.number == kEncryptMode,
                    call.read(cipher.slots[0]).bytes};
  if (cipher.slots.size() > 1) {
    const Object& parameters = call.read(cipher.slots[1]);
    setup.iv = parameters.bytes;
    if (parameters.type == "GCMParameterSpec") setup.tag_bytes = parameters.number / 8;
  }
  const std::string_view input = call.ranged(call.bytes(1), 1);
  call.spend(transformation.starts_with("BLOWFISH") ? kBlowfishScheduleSteps : kKeyScheduleSteps);
  if (!call.spend(kCipherStepsPerByte * (input.size() + setup.iv.size()))) return {};
  return call.byte_array(call.need(run_cipher(setup, input)));
}

Value update_digest(Call& call) {
  const std::string_view bytes = call.count() > 1 ? call.ranged(call.bytes(1), 1) : "";
  call.write(0, 2 * bytes.size()).bytes += bytes;
  return Call::done();
}

Value finish_digest(Call& call) {
  update_digest(call);
  Object& state = call.write(0);
  call.spend(kStepsPerRound);
  return call.byte_array(call.need(digest(upper_name(state.text), std::exchange(state.bytes, {}))));
}

constexpr auto kModels = std::to_array<Model>({
    {"Cipher", "getInstance", "String|String,String",
     [](Call& call) { return instance(call, Kind::kState, "Cipher"); }},
    {"Cipher", "init", "I,Key|I,Key,AlgorithmParameterSpec|I,Key,SecureRandom", init_cipher,
     kReceiver},
    {"Cipher", "doFinal", "[B|[B,I,I", do_final},
    {"SecretKeySpec", "<init>", "[B,String|[B,I,I,String", hold_bytes, kReceiver},
    {"IvParameterSpec", "<init>", "[B|[B,I,I", hold_bytes, kReceiver},
    {"GCMParameterSpec", "<init>", "I,[B|I,[B,I,I",
     [](Call& call) { return hold(call, call.ranged(call.bytes(2), 2), call.number(1)); },
     kReceiver},
    {"DESKeySpec", "<init>", "[B|[B,I", des_spec<8>, kReceiver},
    {"DESedeKeySpec", "<init>", "[B|[B,I", des_spec<24>, kReceiver},
    {"PBEKeySpec", "<init>", "[C,[B,I,I", password_spec, kReceiver},
    {"SecretKeyFactory", "getInstance", "String|String,String",
     [](Call& call) { return instance(call, Kind::kConstant, "SecretKeyFactory"); }},
    {"SecretKeyFactory", "generateSecret", "KeySpec", generate_secret},
    {"SecretKeySpec|SecretKey|Key", "getEncoded", "", encoded_key},
    // It can be passed to a cipher that draws nothing from it, and no more.
    {"SecureRandom", "<init>", "", [](Call& call) { return hold(call, ""); }, kReceiver},
    {"MessageDigest", "getInstance", "String",
     [](Call& call) { return instance(call, Kind::kState, "MessageDigest"); }},
    {"MessageDigest", "update", "[B|[B,I,I", update_digest, kReceiver},
    {"MessageDigest", "digest", "|[B", finish_digest, kReceiver},
    {"MessageDigest", "reset", "",
     [](Call& call) {
       call.write(0).bytes.clear();
       return Call::done();
     },
     kReceiver},
});

}  // namespace

std::span<const Model> crypto_models() { return kModels; }

}  // namespace tripod::flow::interpreter
