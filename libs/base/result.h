// Errors as values. Bad input yields an Error; assertions are for our own bugs.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <tl/expected.hpp>
#include <utility>

namespace tripod {

// A sentence fragment for the user, in lower case and with no full stop, so that callers can put
// their own context in front: "feed.zip: member 3: the password is wrong".
struct Error {
  std::string message;
};

template <class T = void>
using Result = tl::expected<T, Error>;

template <class... Args>
[[nodiscard]] tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{fmt::format(format, std::forward<Args>(args)...)});
}

// The failure of the system call just made: "`what`: No such file or directory".
[[nodiscard]] inline tl::unexpected<Error> fail_errno(std::string_view what) {
  return fail("{}: {}", what, std::generic_category().message(errno));
}

namespace detail {
template <class T>
T unwrap(Result<T>&& result) {
  return *std::move(result);
}
inline void unwrap(Result<void>&& /*result*/) {}
}  // namespace detail

}  // namespace tripod

// The value of a Result, or else a return of its error from the enclosing function.
#define TRIPOD_TRY(...) TRIPOD_TRY_AS(TRIPOD_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define TRIPOD_JOIN(a, b) TRIPOD_PASTE(a, b)
#define TRIPOD_PASTE(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared here.
#define TRIPOD_TRY_AS(name, ...)                               \
  ({                                                           \
    auto name = (__VA_ARGS__);                                 \
    if (!name) return tl::unexpected(std::move(name.error())); \
    ::tripod::detail::unwrap(std::move(name));                 \
  })
// NOLINTEND(bugprone-macro-parentheses)
