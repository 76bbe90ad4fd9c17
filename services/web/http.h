// A request and its response, as routes see them. Only server.cc knows the HTTP library.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tripod::web {

// All of its text is the sender's, and need not be UTF-8.
struct Request {
  std::string method;  // HEAD arrives as GET.
  std::string path;    // Decoded, as `parameters` are.
  std::string target;  // The path and the query, as they were sent.
  // The groups of the route's pattern; the first is captures[0].
  std::vector<std::string> captures;
  // Of the query, and of a body that is a form.
  std::multimap<std::string, std::string> parameters;
  // By their names in lower case. The values of a repeated one are joined with ", ".
  std::map<std::string, std::string> headers;
  std::string body;

  // Both are empty if there is none of that name.
  std::string parameter(const std::string& name) const {
    const auto found = parameters.lower_bound(name);
    return found == parameters.end() || found->first != name ? "" : found->second;
  }
  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct Response {
  int status = 200;
  std::string type = "text/html; charset=utf-8";
  std::string body;
  // They replace the server's own of the same name, such as Content-Security-Policy.
  std::map<std::string, std::string> headers;
};

inline Response plain_text(int status, std::string_view line) {
  return {.status = status, .type = "text/plain; charset=utf-8", .body = std::string(line) + '\n'};
}

// `location` must be percent-encoded already.
inline Response redirect(std::string location) {
  return {.status = 303, .headers = {{"Location", std::move(location)}}};
}

}  // namespace tripod::web
