#include "records/packers.h"

#include <algorithm>

namespace tripod::embedded {
std::string_view packers();
}

namespace tripod::records {

pb::Packers built_in_packers() {
  const std::string_view packed = embedded::packers();
  pb::Packers packers;
  packers.ParseFromArray(packed.data(), static_cast<int>(packed.size()));
  return packers;
}

std::string packer_of(const pb::Bundle& bundle, const pb::Packers& packers) {
  for (const pb::FileEntry& file : bundle.files()) {
    const std::string_view name = std::string_view(file.name()).substr(file.name().rfind('/') + 1);
    for (const pb::Packers::Packer& packer : packers.packers()) {
      const auto starts_it = [&](const std::string& start) { return name.starts_with(start); };
      if (std::ranges::any_of(packer.files(), starts_it)) return packer.name();
    }
  }
  const bool hollow = std::ranges::any_of(bundle.gaps(), [](const pb::Gap& gap) {
    return gap.main_logic() && gap.kind() == "missing-component";
  });
  const std::string& stub = bundle.app().application_class();
  return hollow && !stub.empty() ? "unnamed, with the stub " + stub : "";
}

}  // namespace tripod::records
