// One image and the analyses of it, each made when first needed.
#pragma once

#include <fmt/core.h>

#include <set>

#include "binary/knowledge.h"
#include "native/tracer.h"

namespace tripod::binary {

using native::Address;
using native::FunctionId;
using native::kNoFunction;
using native::Point;

// A call of something outside, or of what the image holds under that name.
struct ApiUse {
  Point at;
  std::string_view api;
};

// A string that holds a fragment of the catalogue, or a URL.
struct TellingText {
  native::Text text;
  std::string_view capability;  // Empty for a URL.
  Address end = 0;              // Of the fragment. Code that names a later byte does not use it.
  std::vector<Point> uses;      // The first few.
};

class LoadedBinary {
 public:
  // `file` is its name in an app, and empty if it stands alone.
  LoadedBinary(native::Image image, std::string file, const Knowledge& knowledge)
      : image_(std::move(image)), file_(std::move(file)), knowledge_(knowledge) {}

  const native::Image& image() const { return image_; }
  const std::string& file() const { return file_; }
  const Knowledge& knowledge() const { return knowledge_; }
  // Then nothing names the functions of its C library.
  bool is_static_and_stripped() const;

  const native::CodeMap& code();
  const native::CallGraph& graph();
  native::Tracer& tracer();
  // Only those that the catalogue or the models have, ordered by address.
  const std::vector<ApiUse>& api_uses();
  const std::vector<TellingText>& texts();
  bool has_more_texts() const { return has_more_texts_; }

  // Adds to the `uses` of each, which are sorted and do not nest.
  void find_uses(std::span<TellingText> texts, std::size_t most);

  // Its first parameter is a JNIEnv.
  void set_jni(FunctionId function) { jni_.insert(function); }
  native::Context context_of(FunctionId function) const;

  // FILE!NAME, or NAME alone. NAME is an export, a local symbol such as main@0x1139, or sub_1139.
  std::string name(FunctionId function);
  // Likewise for data that no code is seen to use: data_2004.
  std::string data_name(Address address) const;
  std::string prefix() const { return file_.empty() ? "" : file_ + "!"; }

 private:
  void name_known_functions();
  void find_system_calls();
  void find_shell_runners();

  native::Image image_;
  std::string file_;
  const Knowledge& knowledge_;
  std::optional<native::CodeMap> code_;
  std::optional<native::CallGraph> graph_;
  std::optional<native::Tracer> tracer_;
  std::optional<std::vector<ApiUse>> api_uses_;
  std::vector<ApiUse> system_calls_;
  std::optional<std::vector<TellingText>> texts_;
  bool has_more_texts_ = false;
  std::set<FunctionId> jni_;
};

std::string address_text(Address address);

}  // namespace tripod::binary
