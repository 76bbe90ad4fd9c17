#include "llm/http.h"

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/lower_case.h"
#include "base/split.h"
#include "base/trim.h"

namespace tripod::llm {
namespace {

constexpr std::size_t kMaxResponseBytes = std::size_t{4} << 20;
constexpr long kConnectSeconds = 15;
constexpr long kMaxRedirects = 5;
constexpr long kStalledSeconds = 60;
constexpr std::size_t kMaxHeaders = 200;
constexpr std::chrono::seconds kDownloadTime{600};

struct Curl {
  decltype(&curl_global_init) global_init;
  decltype(&curl_easy_init) init;
  decltype(&curl_easy_setopt) set;
  decltype(&curl_easy_perform) perform;
  decltype(&curl_easy_getinfo) get;
  decltype(&curl_easy_strerror) describe;
  decltype(&curl_easy_cleanup) cleanup;
  decltype(&curl_slist_append) append;
  decltype(&curl_slist_free_all) free_list;
};

template <class Function>
bool resolve(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

Result<Curl> load_curl() {
  void* library = dlopen("libcurl.so.4", RTLD_LAZY);
  Curl curl{};
  const bool loaded = library != nullptr &&
                      resolve(library, "curl_global_init", curl.global_init) &&
                      resolve(library, "curl_easy_init", curl.init) &&
                      resolve(library, "curl_easy_setopt", curl.set) &&
                      resolve(library, "curl_easy_perform", curl.perform) &&
                      resolve(library, "curl_easy_getinfo", curl.get) &&
                      resolve(library, "curl_easy_strerror", curl.describe) &&
                      resolve(library, "curl_easy_cleanup", curl.cleanup) &&
                      resolve(library, "curl_slist_append", curl.append) &&
                      resolve(library, "curl_slist_free_all", curl.free_list);
  if (!loaded) return fail("{}; install the package libcurl4", dlerror());
  if (curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) return fail("libcurl did not start");
  return curl;
}

struct Manner {
  enum Method { kGet, kHead, kPost };

  Method method = kGet;
  bool follows_redirects = false;
  std::size_t max_bytes = kMaxResponseBytes;
  const TakeBytes* take = nullptr;
};

struct Receiver {
  const Curl& curl;
  CURL* handle;
  const Manner& manner;
  HttpResponse response;
  Result<> taken;

  int status() const {
    long code = 0;
    curl.get(handle, CURLINFO_RESPONSE_CODE, &code);
    return static_cast<int>(code);
  }
};

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t size, void* destination) {
  Receiver& to = *static_cast<Receiver*>(destination);
  if (to.manner.take != nullptr && to.status() / 100 == 2) {
    to.taken = (*to.manner.take)(to.status(), {bytes, size});
  } else if (size > to.manner.max_bytes - to.response.body.size()) {
    to.taken = fail("the reply is larger than {} MiB", to.manner.max_bytes >> 20);
  } else {
    to.response.body.append(bytes, size);
  }
  return to.taken ? size : 0;
}

std::size_t take_header(char* bytes, std::size_t /*one*/, std::size_t size, void* destination) {
  auto& headers = static_cast<Receiver*>(destination)->response.headers;
  auto [name, value] = split_once({bytes, size}, ":");
  value = trim(value);
  if (!value.empty() && headers.size() < kMaxHeaders) headers[lower_case(name)] = value;
  return size;
}

bool may_pass(CURLcode code) {
  constexpr std::array kPassing = {
      CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_GOT_NOTHING,
      CURLE_SEND_ERROR,           CURLE_RECV_ERROR,      CURLE_PARTIAL_FILE,
      CURLE_OPERATION_TIMEDOUT,   CURLE_HTTP2,           CURLE_HTTP2_STREAM};
  return std::ranges::find(kPassing, code) != kPassing.end();
}

Result<std::vector<std::string>> header_lines(const HttpRequest& request, const Manner& manner) {
  const auto is_unfit = [](char c) { return c < ' ' || c > '~'; };
  std::vector<std::string> lines = request.headers;
  if (!request.bearer_token.empty()) {
    lines.push_back("Authorization: Bearer " + request.bearer_token);
  }
  if (manner.method == Manner::kPost) lines.emplace_back("Content-Type: application/json");
  for (const std::string& line : lines) {
    if (std::ranges::any_of(line, is_unfit)) {
      return fail("a key or header holds a line break, or another character that HTTP forbids");
    }
  }
  return lines;
}

void configure(const Curl& curl, CURL* handle, const HttpRequest& request, const Manner& manner) {
  const bool is_plain = request.url.starts_with("http://");
  curl.set(handle, CURLOPT_URL, request.url.c_str());
  curl.set(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  // A proxy named in the environment could read a plain request, key and code included.
  if (is_plain) curl.set(handle, CURLOPT_PROXY, "");
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  curl.set(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl.set(handle, CURLOPT_TIMEOUT, static_cast<long>(request.timeout.count()));
  curl.set(handle, CURLOPT_USERAGENT, "tripod");
  if (request.timeout.count() == 0) {
    curl.set(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl.set(handle, CURLOPT_LOW_SPEED_TIME, kStalledSeconds);
  }
  if (manner.follows_redirects) {
    curl.set(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl.set(handle, CURLOPT_MAXREDIRS, kMaxRedirects);
    curl.set(handle, CURLOPT_REDIR_PROTOCOLS_STR, is_plain ? "http,https" : "https");
  }
  if (manner.method == Manner::kPost) {
    curl.set(handle, CURLOPT_POSTFIELDS, request.json.c_str());
  } else if (manner.method == Manner::kHead) {
    curl.set(handle, CURLOPT_NOBODY, 1L);
  } else if (manner.take == nullptr) {
    curl.set(handle, CURLOPT_ACCEPT_ENCODING, "");
  }
}

Result<HttpResponse> transfer(const HttpRequest& request, const Manner& manner) {
  if (!request.url.starts_with("http://") && !request.url.starts_with("https://")) {
    return fail("the URL must start with http:// or https://");
  }
  const std::vector<std::string> lines = TRIPOD_TRY(header_lines(request, manner));

  static const Result<Curl> kCurl = load_curl();
  const Curl curl = TRIPOD_TRY(kCurl);
  const std::unique_ptr<curl_slist, decltype(curl.free_list)> headers(
      curl.append(nullptr, "Expect:"), curl.free_list);
  const std::unique_ptr<CURL, decltype(curl.cleanup)> owner(curl.init(), curl.cleanup);
  CURL* handle = owner.get();
  if (handle == nullptr || !headers) return fail("libcurl is out of memory");
  for (const std::string& line : lines) curl.append(headers.get(), line.c_str());

  Receiver receiver{curl, handle, manner};
  configure(curl, handle, request, manner);
  curl.set(handle, CURLOPT_HTTPHEADER, headers.get());
  curl.set(handle, CURLOPT_WRITEFUNCTION, &take_body);
  curl.set(handle, CURLOPT_WRITEDATA, &receiver);
  curl.set(handle, CURLOPT_HEADERFUNCTION, &take_header);
  curl.set(handle, CURLOPT_HEADERDATA, &receiver);

  const CURLcode code = curl.perform(handle);
  TRIPOD_TRY(receiver.taken);
  if (may_pass(code)) {
    return HttpResponse{.body = curl.describe(code), .timed_out = code == CURLE_OPERATION_TIMEDOUT};
  }
  if (code != CURLE_OK) return fail("{}", curl.describe(code));

  curl_off_t retry_after = 0;
  curl.get(handle, CURLINFO_RETRY_AFTER, &retry_after);
  receiver.response.status = receiver.status();
  receiver.response.retry_after = std::chrono::seconds(std::max<curl_off_t>(retry_after, 0));
  return std::move(receiver.response);
}

}  // namespace

Result<HttpResponse> post(const HttpRequest& request) {
  return transfer(request, {.method = Manner::kPost});
}

Result<HttpResponse> get(const HttpRequest& request) { return transfer(request, {}); }

Result<HttpResponse> head(const HttpRequest& request) {
  return transfer(request, {.method = Manner::kHead, .follows_redirects = true});
}

Result<HttpResponse> stream(const HttpRequest& request, const TakeBytes& take) {
  return transfer(request, {.follows_redirects = true, .take = &take});
}

Result<std::string> download(const std::string& url, std::size_t max_bytes) {
  HttpResponse response = TRIPOD_TRY(transfer({.url = url, .timeout = kDownloadTime},
                                              {.follows_redirects = true, .max_bytes = max_bytes}));
  if (response.status == 0) return fail("{}", response.body);
  if (response.status != 200) return fail("HTTP {}", response.status);
  return std::move(response.body);
}

}  // namespace tripod::llm
