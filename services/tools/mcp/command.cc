// `tripod mcp`: the two transports.
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "tools/commands.h"
#include "tools/mcp/protocol.h"
#include "web/guard.h"
#include "web/listener.h"
#include "web/server.h"
#include "web/token.h"

namespace tripod::mcp {
namespace {

using Tools = std::vector<Tool>;

Result<> serve_standard_streams(const Tools& tools, client::Session& session) {
  if (isatty(STDIN_FILENO) != 0) {
    client::Output::note(
        "this speaks MCP on its standard streams, so an assistant should start it; --listen PORT "
        "serves HTTP, and Ctrl-D leaves");
  }
  for (std::string line; std::getline(std::cin, line);) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    const std::string reply = respond(tools, session, line);
    if (!reply.empty()) TRIPOD_TRY(write_all(STDOUT_FILENO, reply + '\n'));
  }
  return {};
}

// Every reply is one JSON document, so there is no event stream to GET and no session to DELETE.
web::Response answer(const Tools& tools, const pb::Settings& settings,
                     const web::Request& request) {
  if (request.path != "/mcp") return web::plain_text(404, "the endpoint is /mcp");
  if (request.method != "POST") return {.status = 405, .headers = {{"Allow", "POST"}}};
  const std::string version = request.header("mcp-protocol-version");
  if (!version.empty() && !is_known_version(version)) {
    return web::plain_text(400, "that version of the protocol is not supported");
  }
  client::Output output({});
  client::Session session(settings, output);
  std::string reply = respond(tools, session, request.body);
  return {
      .status = reply.empty() ? 202 : 200, .type = "application/json", .body = std::move(reply)};
}

Result<> serve_http(const Tools& tools, client::Session& session, const std::string& address) {
  const pb::Settings& settings = session.settings();
  Result<web::Listener> listener = web::listen_at(address, web::Reach::kLoopback);
  if (!listener) return fail("--listen {}: {}", address, listener.error().message);
  // An automatic tripodd then stays between requests.
  TRIPOD_TRY(session.connection());
  const web::Guard guard(TRIPOD_TRY(web::page_token(settings)), {});
  client::Output::note(
      fmt::format("serving http://{}/mcp; the bearer token is {}", listener->address,
                  settings.web().token().empty() ? "in " + settings.data_dir() + "/run/web.token"
                                                 : "web.token"));
  return web::serve(std::move(listener->socket),
                    {[&](const web::Request& request) { return guard.check(request); },
                     [&](web::Request& request) { return answer(tools, settings, request); }});
}

Result<> serve(client::Session& session, const std::string& address) {
  std::signal(SIGPIPE, SIG_IGN);
  Tools tools;
  add_record_tools(tools);
  add_code_tools(tools);
  TRIPOD_TRY(add_reference_tools(session.settings(), tools));
  return address.empty() ? serve_standard_streams(tools, session)
                         : serve_http(tools, session, address);
}

}  // namespace
}  // namespace tripod::mcp

namespace tripod::tools {

client::Action mcp_command(client::Options& options) {
  auto& address = options.keep<std::string>();
  options.text("--listen", address, "PORT", "Serve Streamable HTTP on loopback, and not stdio");
  return [&address](client::Session& session) { return mcp::serve(session, address); };
}

}  // namespace tripod::tools
