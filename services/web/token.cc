#include "web/token.h"

#include <fcntl.h>
#include <sys/random.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/text.h"

namespace tripod::web {
namespace {

constexpr std::size_t kShortestToken = 16;

Result<std::string> stored_token(const std::filesystem::path& path) {
  const std::string text = read_file(path).value_or("");
  std::string token = text.substr(0, text.find_first_of("\r\n"));
  if (!token.empty()) return check_token(path.native(), token).map([&] { return token; });
  std::array<std::uint8_t, 24> random{};
  if (getentropy(random.data(), random.size()) != 0) return fail_errno("cannot make a token");
  token = hex(random);
  const UniqueFd file = TRIPOD_TRY(open_file(path, O_WRONLY | O_CREAT | O_TRUNC));
  TRIPOD_TRY(write_all(file.get(), token + '\n'));
  return token;
}

}  // namespace

Result<> check_token(std::string_view name, std::string_view token) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-._~+/=").find(c) != std::string_view::npos;
  };
  if (token.size() >= kShortestToken && std::ranges::all_of(token, is_plain)) return {};
  return fail("{} must be {} or more letters, digits and -._~+/=; try 'openssl rand -hex 24'", name,
              kShortestToken);
}

Result<std::string> page_token(const pb::Settings& settings) {
  const std::string& given = settings.web().token();
  if (given.empty()) return stored_token(settings.data_dir() + "/run/web.token");
  TRIPOD_TRY(check_token("web.token", given));
  return given;
}

}  // namespace tripod::web
