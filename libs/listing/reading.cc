#include "listing/reading.h"

#include <charconv>

namespace tripod::listing {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  const int base = take(text, "0x") ? 16 : 10;
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  text = {end, text.end()};
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

class Reader {
 public:
  explicit Reader(const Printed& printed) : printed_(printed) {}

  Result<Reading> read() && {
    out_.points.reserve((2 * printed_.steps.size()) + 4);
    here_ = add();
    for (int i = 0; i < printed_.code.lines_size(); ++i) {
      const pb::CodeLine& line = printed_.code.lines(i);
      steps_ = printed_.line_steps[i].of(printed_.steps);
      read_line(line.text());
      if (!well_formed_ || !steps_.empty()) return fail("line {} is malformed", i + 1);
    }
    if (!open_.empty()) return fail("a brace is not closed");
    return std::move(out_);
  }

 private:
  enum class Kind : std::uint8_t { kIf, kLoop, kSwitch, kTry, kCatch, kBlock };
  struct Open {
    Kind kind;
    std::uint32_t label;
    std::uint32_t after;
    // An if's other branch, until its else; a loop's start; a switch's instruction; a try's number.
    std::uint32_t other = kNone;
  };

  std::uint32_t add(std::uint32_t instruction = kNone) {
    out_.points.push_back({.instruction = instruction, .guard = guard_});
    return out_.points.size() - 1;
  }

  // Control goes to `target`, and the text goes on at `resume`.
  void go(std::uint32_t target, std::uint32_t resume) {
    out_.points[here_].next = target;
    here_ = resume;
  }
  void go(std::uint32_t target) { go(target, target); }

  bool take_step(Step::Kind kind) {
    if (steps_.empty() || steps_[0].kind != kind) return false;
    step_id_ = steps_[0].id;
    steps_ = steps_.subspan(1);
    return true;
  }

  void read_value() {
    while (true) {
      if (take_step(Step::Kind::kRun)) {
        go(add(step_id_));
      } else if (take_step(Step::Kind::kChoice)) {
        const std::uint32_t other = add();
        const std::uint32_t after = add();
        read_test(other);
        for (const std::uint32_t resume : {other, after}) {
          read_value();
          expect(take_step(Step::Kind::kEnd));
          go(after, resume);
        }
      } else {
        return;
      }
    }
  }

  void read_condition(std::uint32_t yes, std::uint32_t no) {
    if (const bool is_and = take_step(Step::Kind::kAnd); is_and || take_step(Step::Kind::kOr)) {
      const std::uint32_t second = add();
      read_condition(is_and ? second : yes, is_and ? no : second);
      here_ = second;
      read_condition(yes, no);
      return;
    }
    read_value();
    const bool holds = take_step(Step::Kind::kHolds);
    expect(holds || take_step(Step::Kind::kFails));
    go(add(step_id_));
    out_.points[here_].taken = holds ? yes : no;
    out_.points[here_].next = holds ? no : yes;
  }

  // The text goes on where the condition is true.
  void read_test(std::uint32_t no) {
    const std::uint32_t yes = add();
    read_condition(yes, no);
    here_ = yes;
  }

  // The number of the label that `text` starts with, before `ending`; or else 0.
  std::uint32_t take_label(std::string_view& text, std::string_view ending) const {
    std::string_view rest = text;
    if (!take(rest, "L")) return 0;
    const auto number = take_number<std::uint32_t>(rest);
    if (!number || std::cmp_greater(*number, printed_.code.lines_size()) || !take(rest, ending)) {
      return 0;
    }
    text = rest;
    return *number;
  }

  std::uint32_t label_point(std::uint32_t label) {
    if (labels_.size() <= label) labels_.resize(label + 1, kNone);
    if (labels_[label] == kNone) labels_[label] = add();
    return labels_[label];
  }

  void read_line(std::string_view text) {
    const std::uint32_t label = take_label(text, ":");
    take(text, " ");
    if (text.empty()) {
      expect(out_.points[label_point(label)].next == kNone);
      go(label_point(label));
      go(add());
    } else if (text[0] == '}') {
      read_closing(text);
    } else if (text.back() == '{') {
      read_opening(text, label);
    } else if (text.back() == ':') {
      read_case(text);
    } else if (text.starts_with("if (")) {
      const std::uint32_t after = add();
      read_test(after);
      read_statement(text.substr(text.rfind(") ") + 2));
      go(after);
    } else {
      read_statement(text);
    }
  }

  void read_statement(std::string_view text) {
    if (!steps_.empty()) {
      read_value();
      if (text.starts_with("return ") || text == "return;" || text.starts_with("throw ")) {
        here_ = add();
      }
      return;
    }
    const bool is_goto = take(text, "goto");
    const bool is_continue = !is_goto && take(text, "continue");
    if (!is_goto && !is_continue && !take(text, "break")) return;
    const std::uint32_t label = take(text, " ") ? take_label(text, ";") : 0;
    if (is_goto) return go(label_point(label), add());
    for (std::size_t i = open_.size(); i-- > 0;) {
      const Open& open = open_[i];
      const bool is_loop = open.kind == Kind::kLoop;
      if (label != 0 ? open.label == label
                     : is_loop || (open.kind == Kind::kSwitch && !is_continue)) {
        expect(is_loop || !is_continue);
        return go(is_continue ? open.other : open.after, add());
      }
    }
    expect(false);
  }

  void read_opening(std::string_view text, std::uint32_t label) {
    Open open{Kind::kBlock, label, add()};
    if (text.starts_with("if (")) {
      open.kind = Kind::kIf;
      read_test(open.other = add());
    } else if (text.starts_with("while (")) {
      open.kind = Kind::kLoop;
      go(open.other = add());
      if (!steps_.empty()) read_test(open.after);
    } else if (text.starts_with("switch (")) {
      read_value();
      open.kind = Kind::kSwitch;
      open.other = here_;
      out_.points[here_].cases = out_.switches.size();
      out_.switches.emplace_back();
      go(open.after, add());
    } else if (text == "try {") {
      open.kind = Kind::kTry;
      out_.tries.push_back({guard_});
      open.other = guard_ = out_.tries.size() - 1;
    } else {
      expect(text == "{");
    }
    open_.push_back(open);
  }

  void read_case(std::string_view text) {
    if (!expect(!open_.empty() && open_.back().kind == Kind::kSwitch)) return;
    go(add());
    Point& selector = out_.points[open_.back().other];
    if (text == "default:") {
      selector.next = here_;
      return;
    }
    while (take(text, "case ") || take(text, ", ")) {
      const auto key = take_number<std::int32_t>(text);
      if (expect(key.has_value())) out_.switches[selector.cases].push_back({*key, here_});
    }
    expect(text == ":");
  }

  void read_closing(std::string_view text) {
    if (!expect(!open_.empty())) return;
    Open& open = open_.back();
    if (take(text, "} else ")) {
      if (!expect(open.kind == Kind::kIf && open.other != kNone)) return;
      go(open.after, std::exchange(open.other, kNone));
      if (text != "{") read_test(open.other = add());
    } else if (text.starts_with("} catch (")) {
      if (!expect(open.kind == Kind::kTry || open.kind == Kind::kCatch)) return;
      open.kind = Kind::kCatch;
      guard_ = out_.tries[open.other].outer;
      go(open.after, add());
      while (take_step(Step::Kind::kCatch)) {
        out_.tries[open.other].handlers.push_back({step_id_, here_});
      }
    } else {
      expect(text == "}" && open.kind != Kind::kTry);
      if (open.kind == Kind::kIf && open.other != kNone) out_.points[open.other].next = open.after;
      go(open.kind == Kind::kLoop ? open.other : open.after, open.after);
      open_.pop_back();
    }
  }

  bool expect(bool holds) {
    well_formed_ = well_formed_ && holds;
    return holds;
  }

  const Printed& printed_;
  Reading out_;
  std::span<const Step> steps_;  // The rest of the line's.
  std::uint32_t step_id_ = kNone;
  std::uint32_t here_ = 0;
  std::uint32_t guard_ = kNone;
  std::vector<Open> open_;
  std::vector<std::uint32_t> labels_;
  bool well_formed_ = true;
};

}  // namespace

Result<Reading> read_back(const Printed& printed) { return Reader(printed).read(); }

}  // namespace tripod::listing
