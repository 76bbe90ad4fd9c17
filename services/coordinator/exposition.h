// Prometheus's text format.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tripod::coordinator {

class Histogram {
 public:
  // From a small app on an idle host to one that waits through a night.
  static constexpr std::array kSeconds = {0.1,  0.3,  1.,  3.,  10., 30.,
                                          100., 300., 1e3, 3e3, 1e4, 3e4};

  void observe(double seconds);

 private:
  friend class Exposition;

  std::array<std::uint64_t, kSeconds.size()> at_most_{};
  std::uint64_t count_ = 0;
  double sum_ = 0;
};

// A metric whose name ends in _total is a counter, and any other a gauge. Labels' values must be
// words of our own, since nothing is escaped.
class Exposition {
 public:
  void add(std::string_view name, std::string_view help, double value);
  void add(std::string_view name, std::string_view help, std::string_view label,
           const std::map<std::string, double>& values);
  void add(std::string_view name, std::string_view help, const Histogram& histogram);

  const std::string& text() const { return text_; }

 private:
  void head(std::string_view name, std::string_view help, std::string_view type = {});

  std::string text_;
};

}  // namespace tripod::coordinator
