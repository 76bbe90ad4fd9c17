// The catalogue and the models of configs/native, ready to be looked up.
#pragma once

#include <deque>
#include <unordered_map>

#include "native/models.h"
#include "native/strings.h"
#include "proto/catalogue.pb.h"
#include "proto/native.pb.h"

namespace tripod::binary {

// Immutable. The views that it gives last as long as it does.
class Knowledge {
 public:
  // `additions` are as for catalogue::built_in.
  explicit Knowledge(const pb::Catalogue& additions);
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;

  const native::Models& models() const { return models_; }
  const auto& interests() const { return written_.interests(); }
  // Empty if the catalogue does not have the function.
  std::string_view capability_of(std::string_view api) const;

  struct Fragment {
    std::string_view text;
    std::string_view capability;  // Empty if it marks a URL.
  };
  const native::FragmentFinder& finder() const { return *finder_; }
  const Fragment& fragment(std::size_t position) const { return fragments_[position]; }

 private:
  void add_models();
  const native::Model* model_of(std::string_view api) const;

  pb::Catalogue catalogue_;
  pb::NativeModels written_;
  std::unordered_map<std::string_view, std::string_view> capabilities_;
  std::deque<native::Model> all_models_;
  std::unordered_map<std::string_view, const native::Model*> by_name_;
  std::vector<std::pair<std::string_view, const native::Model*>> by_prefix_;
  native::Models models_;
  std::vector<Fragment> fragments_;
  std::optional<native::FragmentFinder> finder_;
};

}  // namespace tripod::binary
