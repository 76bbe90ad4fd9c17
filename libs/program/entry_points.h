// Where the platform enters an app.
#pragma once

#include "program/hierarchy.h"
#include "proto/bundle.pb.h"

namespace tripod::program {

// A class that the platform makes an instance of, or a method that it calls.
struct Root {
  pb::Entry::Kind kind = pb::Entry::no_kind;
  TypeId type;
  MethodId method;                           // None for a class.
  const pb::Component* component = nullptr;  // Null unless the manifest lists it.

  // Whether only the app itself can start it.
  bool is_internal() const;
};

// What an app's layouts name.
struct LayoutNames {
  std::vector<std::string> click_handlers;
  std::vector<std::string> classes;
};

class EntryPoints {
 public:
  // `app` must outlive it. Components that no DEX file defines are a gap in `notes`. `for_scripts`
  // are what a framework's scripts can call.
  EntryPoints(const Hierarchy& hierarchy, const pb::App& app, const LayoutNames& layouts,
              Notes& notes, std::span<const Root> for_scripts = {});

  // Enabled components, the application, views in layouts, `main` methods and tests. For code with
  // no manifest, whatever its host could call.
  std::span<const Root> roots() const { return roots_; }

  // The methods that the platform may call on an instance of `type`.
  std::vector<MethodId> callbacks(TypeId type) const;
  // Whether a callback runs only when the user acts.
  bool needs_user(MethodId callback) const;
  // The methods that a page in a web view may call, sorted.
  std::span<const MethodId> bridges() const { return bridges_; }

 private:
  void add_components(const pb::App& app, Notes& notes);
  void add_mains();
  void add_public_code();
  void read_annotations(bool runs_tests);
  bool is_click_handler(MethodId method) const;

  const Hierarchy& hierarchy_;
  const Program& program_;
  std::vector<Root> roots_;
  std::vector<StringId> user_callbacks_;  // Sorted, as are the next two.
  std::vector<StringId> click_handlers_;
  std::vector<MethodId> annotated_callbacks_;
  std::vector<MethodId> bridges_;
};

}  // namespace tripod::program
