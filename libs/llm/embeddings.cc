#include "llm/embeddings.h"

#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "llm/protocol.h"
#include "llm/transport.h"
#include "proto/knowledge.pb.h"

namespace tripod::llm {
namespace {

namespace util = google::protobuf::util;

constexpr std::size_t kBatch = 16;
// Many embedding models take 512 tokens, and their servers refuse more.
constexpr std::size_t kMaxTextBytes = 1000;

Result<std::string> post_patiently(const HttpRequest& request) {
  const Transport transport = network();
  for (int retries = 0;; ++retries) {
    HttpResponse response = TRIPOD_TRY(transport.post(request));
    if (response.status == 200) return std::move(response.body);
    const bool may_pass = response.status == 0 || is_passing(response.status);
    if (may_pass && wait_to_retry(transport, response, retries)) continue;
    // The body is not quoted, since it may repeat the key.
    return response.status == 0 ? fail("{}", response.body) : fail("HTTP {}", response.status);
  }
}

Result<> embed_batch(const pb::ModelSettings& settings, std::span<const std::string> texts,
                     Vectors& vectors) {
  pb::EmbeddingsRequest question;
  question.set_model(settings.embeddings_name());
  for (const std::string& text : texts) question.add_input(shorten(to_utf8(text), kMaxTextBytes));
  HttpRequest request{
      .url = settings.embeddings_url() + "/embeddings",
      .bearer_token = settings.embeddings_url() == settings.url() ? settings.key() : "",
      .timeout = std::chrono::seconds(settings.timeout_seconds())};
  (void)util::MessageToJsonString(question, &request.json);

  pb::EmbeddingsReply reply;
  util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const std::string body = TRIPOD_TRY(post_patiently(request));
  if (!util::JsonStringToMessage(body, &reply, options).ok() ||
      reply.data_size() != std::ssize(texts)) {
    return fail("the reply does not hold one embedding for each text");
  }
  const std::size_t first = vectors.size();
  vectors.resize(first + texts.size());
  for (const auto& item : reply.data()) {
    if (item.index() >= texts.size()) return fail("the reply numbers its embeddings wrongly");
    vectors[first + item.index()].assign(item.embedding().begin(), item.embedding().end());
  }
  const auto fits = [&](const auto& one) {
    return !one.empty() && one.size() == vectors[0].size();
  };
  if (!std::ranges::all_of(vectors, fits))
    return fail("the embeddings are empty or of unlike length");
  return {};
}

}  // namespace

std::string embedder_name(const pb::ModelSettings& settings) {
  const std::string& url = settings.embeddings_url();
  return url.empty() ? "" : url + ' ' + settings.embeddings_name();
}

Result<Vectors> embed(const pb::ModelSettings& settings, const std::vector<std::string>& texts) {
  Vectors vectors;
  for (std::size_t at = 0; at < texts.size(); at += kBatch) {
    const auto batch = std::span(texts).subspan(at, std::min(kBatch, texts.size() - at));
    if (const Result<> done = embed_batch(settings, batch, vectors); !done) {
      return fail("embeddings backend {}: {}; check model.embeddings_url, or unset it",
                  printable(settings.embeddings_url()), done.error().message);
    }
  }
  return vectors;
}

}  // namespace tripod::llm
