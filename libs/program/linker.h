// Builds a Program. Nothing else needs this header.
#pragma once

#include "program/program.h"

namespace tripod::program {

class Linker {
 public:
  Linker(Program& program, Notes& notes) : program_(program), notes_(notes) {}

  void link();

 private:
  void read_files();
  void reserve();
  void link_tables(LinkedDex& dex);
  void link_uses(LinkedDex& dex);
  void define_classes(LinkedDex& dex);
  void index_sites();

  StringId intern_string(std::string_view text);
  StringId string_at(LinkedDex& dex, std::uint32_t index);
  TypeId intern_type(StringId descriptor);
  TypeId type_at(const LinkedDex& dex, std::uint32_t index);
  void append_types(const LinkedDex& dex, Bytes list, std::vector<TypeId>& out);
  ProtoId intern_proto(const LinkedDex& dex, const dex::ProtoRef& ref);
  ProtoId proto_at(const LinkedDex& dex, std::uint32_t index);
  template <class MemberId, class Member>
  MemberId intern_member(IdTable& table, std::vector<Member>& members, const Member& member);
  // Takes `bytes` from what the file being linked may still have us read.
  bool afford(std::size_t bytes);

  Program& program_;
  Notes& notes_;
  IdTable proto_table_;
  std::int64_t allowance_ = 0;
  bool dangling_index_ = false;
};

}  // namespace tripod::program
