#include "llm/http.h"

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <memory>

namespace tripod::llm {
namespace {

constexpr std::size_t kMaxResponseBytes = std::size_t{4} << 20;
constexpr long kConnectSeconds = 15;
constexpr long kMaxRedirects = 5;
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

struct Sink {
  std::string& body;
  std::size_t max_bytes;
};

std::size_t collect(char* bytes, std::size_t /*one*/, std::size_t size, void* destination) {
  auto& [body, max_bytes] = *static_cast<Sink*>(destination);
  if (size > max_bytes - body.size()) return 0;
  body.append(bytes, size);
  return size;
}

bool may_pass(CURLcode code) {
  constexpr std::array kPassing = {
      CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_GOT_NOTHING, CURLE_SEND_ERROR,
      CURLE_RECV_ERROR,           CURLE_PARTIAL_FILE,    CURLE_HTTP2,       CURLE_HTTP2_STREAM};
  return std::ranges::find(kPassing, code) != kPassing.end();
}

// A request with no JSON is a download.
Result<HttpResponse> transfer(const HttpRequest& request, std::size_t max_bytes) {
  const bool is_download = request.json.empty();
  const bool is_plain = request.url.starts_with("http://");
  if (!is_plain && !request.url.starts_with("https://")) {
    return fail("the URL must start with http:// or https://");
  }
  if (std::ranges::any_of(request.bearer_token, [](char c) { return c < ' ' || c > '~'; })) {
    return fail("the key holds a line break or another character that a header cannot carry");
  }

  static const Result<Curl> kCurl = load_curl();
  const Curl curl = TRIPOD_TRY(kCurl);
  const std::unique_ptr<curl_slist, decltype(curl.free_list)> headers(
      curl.append(nullptr, "Content-Type: application/json"), curl.free_list);
  const std::unique_ptr<CURL, decltype(curl.cleanup)> owner(curl.init(), curl.cleanup);
  CURL* handle = owner.get();
  if (handle == nullptr || !headers) return fail("libcurl is out of memory");
  curl.append(headers.get(), "Expect:");
  if (!request.bearer_token.empty()) {
    curl.append(headers.get(), ("Authorization: Bearer " + request.bearer_token).c_str());
  }

  HttpResponse response;
  Sink sink{response.body, max_bytes};
  curl.set(handle, CURLOPT_URL, request.url.c_str());
  curl.set(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  // A proxy named in the environment could read a plain request, key and code included.
  if (is_plain) curl.set(handle, CURLOPT_PROXY, "");
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  curl.set(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl.set(handle, CURLOPT_TIMEOUT, static_cast<long>(request.timeout.count()));
  curl.set(handle, CURLOPT_USERAGENT, "tripod");
  if (is_download) {
    curl.set(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl.set(handle, CURLOPT_MAXREDIRS, kMaxRedirects);
    curl.set(handle, CURLOPT_REDIR_PROTOCOLS_STR, is_plain ? "http,https" : "https");
    curl.set(handle, CURLOPT_ACCEPT_ENCODING, "");
  } else {
    curl.set(handle, CURLOPT_HTTPHEADER, headers.get());
    curl.set(handle, CURLOPT_POSTFIELDS, request.json.c_str());
  }
  curl.set(handle, CURLOPT_WRITEFUNCTION, &collect);
  curl.set(handle, CURLOPT_WRITEDATA, &sink);

  const CURLcode code = curl.perform(handle);
  if (may_pass(code)) return HttpResponse{.body = curl.describe(code)};
  if (code == CURLE_WRITE_ERROR) return fail("the reply is larger than {} MiB", max_bytes >> 20);
  if (code == CURLE_OPERATION_TIMEDOUT && !is_download) {
    return fail("no reply in time; if the model is slow, raise model.timeout_seconds");
  }
  if (code != CURLE_OK) return fail("{}", curl.describe(code));

  long status = 0;
  curl_off_t retry_after = 0;
  curl.get(handle, CURLINFO_RESPONSE_CODE, &status);
  curl.get(handle, CURLINFO_RETRY_AFTER, &retry_after);
  response.status = static_cast<int>(status);
  response.retry_after = std::chrono::seconds(retry_after);
  return response;
}

}  // namespace

Result<HttpResponse> post(const HttpRequest& request) {
  return transfer(request, kMaxResponseBytes);
}

Result<std::string> download(const std::string& url, std::size_t max_bytes) {
  HttpResponse response = TRIPOD_TRY(transfer({.url = url, .timeout = kDownloadTime}, max_bytes));
  if (response.status == 0) return fail("{}", response.body);
  if (response.status != 200) return fail("HTTP {}", response.status);
  return std::move(response.body);
}

}  // namespace tripod::llm
