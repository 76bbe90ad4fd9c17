#include "llm/hub.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/ascii.h"
#include "base/local_models.h"
#include "base/lower_case.h"
#include "base/split.h"
#include "base/text.h"
#include "llm/hub_request.h"
#include "llm/json.h"

namespace tripod::llm {
namespace {

constexpr std::string_view kUsualQuantisation = "Q4_K_M";
constexpr std::string_view kPartPattern = "-00001-of-00002.gguf";
constexpr std::chrono::seconds kLookTime{60};
constexpr std::size_t kMaxListed = 12;

struct Place {
  std::string repository;
  std::string revision = "main";
  std::string path;
};

template <class Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool is_hash(std::string_view text, std::size_t digits) {
  return text.size() == digits && is_hex(text);
}

// These go into URLs and file names as they are.
bool is_plain_path(std::string_view path) {
  const auto is_plain = [](std::string_view name) {
    return !name.empty() && !name.starts_with('.') &&
           lower_case(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-+") ==
               name.npos;
  };
  return !path.empty() && std::ranges::all_of(split(path, '/'), is_plain);
}

struct Part {
  std::string_view stem;
  unsigned number = 0;
  unsigned count = 0;  // 0 if the model is not split.
};

Part part_of(std::string_view name) {
  if (name.size() <= kPartPattern.size()) return {};
  const std::string_view stem = name.substr(0, name.size() - kPartPattern.size());
  const auto [number, count] = split_once(name.substr(stem.size() + 1), "-of-");
  const Part part{stem, number_in<unsigned>(number), number_in<unsigned>(count)};
  const bool fits = name == fmt::format("{}-{:05}-of-{:05}.gguf", stem, part.number, part.count);
  return fits ? part : Part();
}

Result<std::string> pick_file(const Hub& hub, const Place& place, std::string_view quantisation) {
  std::string body;
  const TakeBytes keep = [&](int /*status*/, std::string_view bytes) -> Result<> {
    body += bytes;
    if (body.size() > (16U << 20)) return fail("the list of files is too long");
    return {};
  };
  const HttpRequest request{.url = fmt::format("{}/api/models/{}", hub.url, place.repository),
                            .bearer_token = hub.token,
                            .timeout = kLookTime};
  TRIPOD_TRY(ask_hub(place.repository, [&] { return body.clear(), stream(request, keep); }));
  const Json model = parse_json(body);
  const std::string mark = lower_case(quantisation.empty() ? kUsualQuantisation : quantisation);
  std::vector<std::string> models;
  std::vector<std::string> matches;
  for (const Json& sibling : at(model, "siblings")) {
    const std::string path = text_of(at(sibling, "rfilename"));
    const std::string lower = lower_case(path);
    // An mmproj file adds sight to a model, and is none itself.
    if (!path.ends_with(kModelSuffix) || !is_plain_path(path) || is_later_part(path) ||
        lower.find("mmproj") != lower.npos) {
      continue;
    }
    models.push_back(path);
    const std::size_t stem =
        part_of(path).count == 0 ? path.size() - kModelSuffix.size() : part_of(path).stem.size();
    if (lower.substr(0, stem).ends_with(mark)) matches.push_back(path);
  }
  if (matches.size() == 1) return matches.front();
  if (models.size() == 1 && quantisation.empty()) return models.front();
  if (models.empty()) return fail("{} holds no GGUF file", place.repository);
  if (!matches.empty()) models = matches;
  models.resize(std::min(models.size(), kMaxListed));
  return fail("name one file, as {}/FILE; it has {}", place.repository, fmt::join(models, ", "));
}

Result<Place> place_of(const Hub& hub, std::string_view wanted) {
  const bool is_address = wanted.starts_with(hub.url + '/');
  if (is_address) wanted = split_once(wanted.substr(hub.url.size() + 1), "?").first;
  if (wanted.find("://") != wanted.npos) {
    return fail("{} is not on {}; HF_ENDPOINT names another hub", printable(wanted), hub.url);
  }
  const auto [path, quantisation] = split_once(wanted, ":");
  std::vector<std::string_view> words = split(path, '/');
  if (!is_plain_path(path) || words.size() < 2 || (words.size() > 2 && !path.ends_with(".gguf"))) {
    return fail("'{}' is not OWNER/REPO, OWNER/REPO:QUANTISATION or OWNER/REPO/FILE.gguf",
                printable(wanted));
  }
  Place place{.repository = fmt::format("{}/{}", words[0], words[1])};
  words.erase(words.begin(), words.begin() + 2);
  if (words.size() > 2 && (words[0] == "resolve" || words[0] == "blob")) {
    place.revision = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  place.path = words.empty() ? TRIPOD_TRY(pick_file(hub, place, quantisation))
                             : fmt::format("{}", fmt::join(words, "/"));
  return place;
}

std::string address_of(const Hub& hub, const Place& place) {
  return fmt::format("{}/{}/resolve/{}/{}", hub.url, place.repository, place.revision, place.path);
}

// Pins `place` to the commit that it now stands for.
Result<HubFile> describe(const Hub& hub, Place& place) {
  const HttpRequest request{
      .url = address_of(hub, place), .bearer_token = hub.token, .timeout = kLookTime};
  const HttpResponse response =
      TRIPOD_TRY(ask_hub(place.repository + '/' + place.path, [&] { return head(request); }));
  // The hub describes a large file in its redirect to where the bytes are.
  const auto either = [&](const char* linked, const char* own) {
    return response.header(response.headers.contains(linked) ? linked : own);
  };
  if (is_hash(response.header("x-repo-commit"), 40))
    place.revision = response.header("x-repo-commit");
  std::string tag = either("x-linked-etag", "etag");
  if (tag.starts_with("W/")) tag.erase(0, 2);
  std::erase(tag, '"');
  HubFile file{.url = address_of(hub, place),
               .name = place.path.substr(place.path.rfind('/') + 1),
               .size = number_in<std::uint64_t>(either("x-linked-size", "content-length")),
               .sha256 = is_hash(tag, 64) ? tag : ""};
  if (file.size == 0) return fail("the hub gives no size for {}", file.name);
  return file;
}

}  // namespace

bool is_later_part(std::string_view name) { return part_of(name).number > 1; }

Result<std::vector<HubFile>> find_on_hub(const Hub& hub, std::string_view wanted) {
  Place place = TRIPOD_TRY(place_of(hub, wanted));
  const std::string named = place.path;
  const Part part = part_of(named);
  std::vector<HubFile> files;
  for (unsigned number = 1; number <= std::max(part.count, 1U); ++number) {
    if (part.count != 0)
      place.path = fmt::format("{}-{:05}-of-{:05}.gguf", part.stem, number, part.count);
    files.push_back(TRIPOD_TRY(describe(hub, place)));
  }
  return files;
}

}  // namespace tripod::llm
