// tripod-pack SCHEMA TARGET OUTPUT YAML...: the build step behind tripod_embed_yaml.
//
// TARGET is a message in the descriptor set SCHEMA, or a repeated field of one.
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>

#include <span>

#include "base/file.h"
#include "base/yaml.h"

namespace tripod {
namespace {

namespace protobuf = google::protobuf;

Result<> pack(std::span<char*> arguments) {
  if (arguments.size() < 3) return fail("usage: tripod-pack SCHEMA TARGET OUTPUT YAML...");
  protobuf::FileDescriptorSet schema;
  if (!schema.ParseFromString(TRIPOD_TRY(read_file(arguments[0])))) {
    return fail("{} is not a descriptor set", arguments[0]);
  }
  protobuf::DescriptorPool pool;
  for (const auto& file : schema.file()) pool.BuildFile(file);
  const auto* each = pool.FindFieldByName(arguments[1]);
  const auto* type =
      each != nullptr ? each->containing_type() : pool.FindMessageTypeByName(arguments[1]);
  if (type == nullptr) return fail("the schema has no {}", arguments[1]);

  protobuf::DynamicMessageFactory factory;
  std::string packed;
  for (const char* path : arguments.subspan(3)) {
    const std::unique_ptr<protobuf::Message> part(factory.GetPrototype(type)->New());
    TRIPOD_TRY(read_yaml_file(
        path, each != nullptr ? *part->GetReflection()->AddMessage(part.get(), each) : *part));
    // Protobuf reads concatenated messages as their merge.
    packed += part->SerializeAsString();
  }
  return write_file(arguments[2], packed);
}

}  // namespace
}  // namespace tripod

int main(int argc, char** argv) {
  const auto packed = tripod::pack({argv + 1, argv + argc});
  if (!packed) fmt::print(stderr, "{}\n", packed.error().message);
  return packed ? 0 : 1;
}
