// ELF is read by its program headers and dynamic table, as a loader reads it. Sections only refine
// that, since they may be missing or false.
#include <llvm/Object/ELF.h>
#include <llvm/Support/LEB128.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/byte_reader.h"
#include "base/lower_case.h"
#include "native/readers.h"

namespace tripod::native {
namespace {

namespace elf = llvm::ELF;

// How the usual .eh_frame_hdr begins: its table holds 32-bit offsets from the header.
constexpr std::uint32_t kFrameTableHeader = 0x3b031b01;
constexpr std::uint32_t kNoImport = UINT32_MAX;

void set_machine(Image& image, std::uint16_t machine) {
  const auto set = [&](Arch arch, std::string name, std::uint8_t word) {
    image.machine = std::move(name);
    if (!image.big_endian && image.word == word) image.arch = arch;
  };
  switch (machine) {
    case elf::EM_386:
      return set(Arch::kX86, "x86", 4);
    case elf::EM_X86_64:
      return set(Arch::kX64, "x86-64", 8);
    case elf::EM_ARM:
      return set(Arch::kArm, "arm", 4);
    case elf::EM_AARCH64:
      return set(Arch::kArm64, "arm64", 8);
    default:
      image.machine = lower_case(elf::convertEMachineToArchName(machine));
  }
}

template <class Types>
class ElfReader {
 public:
  using File = llvm::object::ELFFile<Types>;
  using Sym = typename Types::Sym;
  using Shdr = typename Types::Shdr;

  ElfReader(Image& image, File file) : image_(image), file_(std::move(file)) {}

  Result<> read() {
    const auto& header = file_.getHeader();
    image_.word = Types::Is64Bits ? 8 : 4;
    image_.is_relocatable = header.e_type != elf::ET_EXEC;
    set_machine(image_, header.e_machine);
    TRIPOD_TRY(read_segments());
    tolerate(image_, "the section table", read_sections());
    if (image_.mapped.empty()) return read_object();
    if (header.e_entry != 0) image_.entry = header.e_entry;
    const bool is_program = header.e_type == elf::ET_EXEC ||
                            (tags_[elf::DT_FLAGS_1] & elf::DF_1_PIE) != 0 ||
                            (tags_[elf::DT_SONAME] == 0 && !image_.interpreter.empty()) ||
                            (tags_[elf::DT_SYMTAB] == 0 && image_.entry);
    image_.kind = is_program ? "program" : "library";
    choose_regions();
    read_dynamic();
    tolerate(image_, "the symbol table", read_symbols(false));
    if (is_program && image_.libraries.empty()) image_.traits.emplace_back("static");
    if (sections_.empty()) image_.traits.emplace_back("no sections");
    if (image_.symbols.empty()) image_.traits.emplace_back("stripped");
    image_.overlay = clip(image_.file, end_, UINT64_MAX);
    return {};
  }

 private:
  Result<> read_segments() {
    const auto segments = TRIPOD_TRY(checked(file_.program_headers()));
    for (const auto& segment : segments) {
      const Bytes content = clip(image_.file, segment.p_offset, segment.p_filesz);
      end_ = std::max<std::uint64_t>(end_, segment.p_offset + content.size());
      if (segment.p_type == elf::PT_INTERP) image_.interpreter = name_in(content, 0);
      if (segment.p_type != elf::PT_LOAD) continue;
      if (content.size() < segment.p_filesz && (segment.p_flags & elf::PF_X) != 0)
        image_.unread_logic = "the file ends before its code does";
      image_.mapped.push_back({"", segment.p_vaddr, segment.p_memsz, content,
                               (segment.p_flags & elf::PF_W) != 0,
                               (segment.p_flags & elf::PF_X) != 0});
    }
    arrange(image_.mapped, image_.file);
    if (!image_.mapped.empty()) image_.base = image_.mapped[0].address;
    std::set<std::uint32_t> seen;
    for (const auto& segment : segments) {
      if (!seen.insert(segment.p_type).second) continue;
      const Bytes content = clip(image_.bytes_at(segment.p_vaddr), 0, segment.p_filesz);
      if (segment.p_type == elf::PT_DYNAMIC) read_tags(content);
      if (segment.p_type == elf::PT_GNU_EH_FRAME) read_frame_table(segment.p_vaddr, content);
      if (segment.p_type == elf::PT_ARM_EXIDX && image_.arch == Arch::kArm)
        read_exception_index(segment.p_vaddr, content);
    }
    return {};
  }

  void read_tags(Bytes table) {
    for (const auto& entry : records<typename Types::Dyn>(table)) {
      if (entry.getTag() == elf::DT_NULL) break;
      if (entry.getTag() == elf::DT_NEEDED) needed_.push_back(entry.getVal());
      tags_[entry.getTag()] = entry.getVal();
    }
  }

  void read_frame_table(Address address, Bytes table) {
    ByteReader reader(table);
    if (reader.u32() != kFrameTableHeader || image_.big_endian) return;
    reader.skip(8);
    image_.starts.reserve(reader.remaining() / 8);
    for (; reader.remaining() >= 8; reader.skip(4))
      image_.starts.push_back(address + static_cast<std::int32_t>(reader.u32()));
  }

  void read_exception_index(Address address, Bytes table) {
    for (ByteReader reader(table); reader.remaining() >= 8; reader.skip(4)) {
      const Address place = address + reader.offset();
      image_.starts.push_back(place + (static_cast<std::int32_t>(reader.u32() << 1) >> 1));
    }
  }

  Bytes content_of(const Shdr& section) const {
    if (section.sh_type == elf::SHT_NOBITS) return {};
    return clip(image_.file, section.sh_offset, section.sh_size);
  }

  Result<> read_sections() {
    sections_ = TRIPOD_TRY(checked(file_.sections()));
    if (sections_.empty()) return {};
    const auto names = checked(file_.getSectionStringTable(sections_));
    end_ =
        std::max<std::uint64_t>(end_, file_.getHeader().e_shoff + sections_.size() * sizeof(Shdr));
    for (const Shdr& section : sections_.drop_front()) {
      const Bytes content = content_of(section);
      if (!content.empty()) end_ = std::max(end_, section.sh_offset + content.size());
      image_.sections.push_back({names ? name_in(as_bytes(*names), section.sh_name) : "",
                                 section.sh_addr, section.sh_size, content,
                                 (section.sh_flags & elf::SHF_WRITE) != 0,
                                 (section.sh_flags & elf::SHF_EXECINSTR) != 0});
    }
    return names.map([](auto) {});
  }

  // Nothing is mapped, so places in the file stand in for addresses.
  Result<> read_object() {
    if (file_.getHeader().e_type != elf::ET_REL) return fail("it has no segment to load");
    image_.kind = "object";
    image_.mapped = image_.data = {{.size = image_.file.size(), .content = image_.file}};
    image_.unread_logic = "it is an object file or a kernel module, whose code is not yet linked";
    tolerate(image_, "the symbol table", read_symbols(true));
    return {};
  }

  // Sections are believed only if they account for nearly all that is executable.
  void choose_regions() {
    std::vector<Region> loaded;
    for (std::size_t i = 0; i < image_.sections.size(); ++i) {
      Region section = image_.sections[i];
      const Shdr& header = sections_[i + 1];
      if ((header.sh_flags & elf::SHF_ALLOC) == 0 || section.content.empty()) continue;
      section.content = clip(image_.bytes_at(section.address), 0, section.content.size());
      loaded.push_back(section);
      if (section.executable) {
        image_.code.push_back(section);
      } else if (header.sh_type == elf::SHT_PROGBITS && !section.name.starts_with(".eh_frame")) {
        image_.data.push_back(section);
      }
    }
    arrange(loaded, image_.file);
    arrange(image_.code, image_.file);
    std::uint64_t executable = 0;
    std::uint64_t explained = 0;
    for (const Region& segment : image_.mapped)
      executable += segment.executable ? segment.content.size() : 0;
    for (const Region& section : loaded)
      explained += image_.region_at(section.address)->executable ? section.content.size() : 0;
    const bool has_entry = image_.kind != "program" || !image_.entry ||
                           find_region(image_.code, *image_.entry) != nullptr;
    if (has_entry && !image_.code.empty() && explained + 4096 >= executable - executable / 8)
      return;
    image_.data = image_.mapped;
    image_.code.clear();
    std::ranges::copy_if(image_.mapped, std::back_inserter(image_.code), &Region::executable);
  }

  Bytes table(std::int64_t place, std::int64_t size) {
    return tags_[place] == 0 ? Bytes() : clip(image_.bytes_at(tags_[place]), 0, tags_[size]);
  }

  // The dynamic table does not state it, but the hash tables imply it.
  std::uint64_t count_hashed_symbols() {
    const auto word = [&](Address place) { return image_.number_at(place, 4); };
    if (tags_[elf::DT_HASH] != 0) return word(tags_[elf::DT_HASH] + 4).value_or(0);
    const Address hash = tags_[elf::DT_GNU_HASH];
    if (hash == 0) return 0;
    const std::uint64_t bucket_count = word(hash).value_or(0);
    const std::uint64_t first = word(hash + 4).value_or(0);
    const Address buckets = hash + 16 + word(hash + 8).value_or(0) * image_.word;
    std::uint64_t last = 0;
    for (const std::uint32_t start :
         records<typename Types::Word>(clip(image_.bytes_at(buckets), 0, 4 * bucket_count)))
      last = std::max<std::uint64_t>(last, start);
    if (last < first) return first;
    while ((word(buckets + 4 * (bucket_count + last - first)).value_or(1) & 1) == 0) ++last;
    return last + 1;
  }

  void read_dynamic() {
    names_ = table(elf::DT_STRTAB, elf::DT_STRSZ);
    for (const std::uint64_t name : needed_) image_.libraries.push_back(name_in(names_, name));
    image_.offset_table = tags_[elf::DT_PLTGOT];
    if (tags_[elf::DT_SYMTAB] != 0)
      dynamic_ = records<Sym>(clip(image_.bytes_at(tags_[elf::DT_SYMTAB]), 0, kMaxSymbols * 24));
    add_dynamic_symbols(count_hashed_symbols());
    const bool has_addends = tags_[elf::DT_PLTREL] == elf::DT_RELA;
    const Bytes for_calls = table(elf::DT_JMPREL, elf::DT_PLTRELSZ);
    const auto with_addends = records<typename Types::Rela>(table(elf::DT_RELA, elf::DT_RELASZ));
    image_.relocations.reserve(with_addends.size());
    for (const auto& entry : with_addends) relocate(entry, entry.r_addend);
    for (const auto& entry : records<typename Types::Rel>(table(elf::DT_REL, elf::DT_RELSZ)))
      relocate(entry, 0);
    for (const auto& entry : records<typename Types::Rela>(has_addends ? for_calls : Bytes()))
      relocate(entry, entry.r_addend);
    for (const auto& entry : records<typename Types::Rel>(has_addends ? Bytes() : for_calls))
      relocate(entry, 0);
    for (const Bytes packed : {table(elf::DT_ANDROID_RELA, elf::DT_ANDROID_RELASZ),
                               table(elf::DT_ANDROID_REL, elf::DT_ANDROID_RELSZ)}) {
      if (!packed.empty()) tolerate(image_, "the packed relocations", unpack(packed));
    }
    if (!std::ranges::is_sorted(image_.relocations, {}, &Pointer::slot))
      std::ranges::stable_sort(image_.relocations, {}, &Pointer::slot);
    if (tags_[elf::DT_INIT] != 0) image_.initializers.push_back(tags_[elf::DT_INIT]);
    add_initializers(image_, tags_[elf::DT_PREINIT_ARRAY], tags_[elf::DT_PREINIT_ARRAYSZ]);
    add_initializers(image_, tags_[elf::DT_INIT_ARRAY], tags_[elf::DT_INIT_ARRAYSZ]);
  }

  void add_dynamic_symbols(std::uint64_t count) {
    while (import_of_.size() < std::min<std::uint64_t>(count, dynamic_.size())) {
      const Sym& symbol = dynamic_[import_of_.size()];
      const std::size_t before = image_.imports.size();
      add_global(symbol, name_in(names_, symbol.st_name));
      import_of_.push_back(image_.imports.size() > before ? before : kNoImport);
    }
  }

  void add_global(const Sym& symbol, std::string_view name) {
    if (name.empty() || symbol.getBinding() == elf::STB_LOCAL) return;
    if (symbol.isUndefined()) return image_.imports.push_back({name});
    image_.exports.push_back({name, symbol.st_value});
  }

  Result<> unpack(Bytes packed) {
    // A few bytes can declare any number of entries, and LLVM reserves room for them.
    if (packed.size() <= 4) return fail("they are cut short");
    const Bytes count = packed.subspan(4);
    if (static_cast<std::uint64_t>(llvm::decodeSLEB128(
            count.data(), nullptr, count.data() + count.size())) > image_.file.size())
      return fail("there are too many");
    Shdr section{};
    section.sh_offset = packed.data() - image_.file.data();
    section.sh_size = packed.size();
    for (const auto& entry : TRIPOD_TRY(checked(file_.android_relas(section))))
      relocate(entry, entry.r_addend);
    return {};
  }

  void relocate(const auto& entry, std::int64_t addend) {
    const std::uint32_t index = entry.getSymbol(file_.isMips64EL());
    if (index == 0) {
      if (addend != 0) image_.relocations.push_back({entry.r_offset, static_cast<Address>(addend)});
      return;
    }
    if (index >= dynamic_.size()) return;
    // A hash table need not cover the imports.
    add_dynamic_symbols(index + 1);
    if (import_of_[index] != kNoImport) {
      image_.import_slots.push_back({entry.r_offset, import_of_[index]});
    } else {
      image_.relocations.push_back({entry.r_offset, Address{dynamic_[index].st_value} + addend});
    }
  }

  Result<> read_symbols(bool is_object) {
    const auto is_table = [](const Shdr& section) { return section.sh_type == elf::SHT_SYMTAB; };
    const auto section = std::ranges::find_if(sections_, is_table);
    if (section == sections_.end()) return {};
    const Bytes names = as_bytes(TRIPOD_TRY(checked(file_.getStringTableForSymtab(*section))));
    const auto symbols = TRIPOD_TRY(checked(file_.symbols(&*section)));
    for (const Sym& symbol : symbols.take_front(kMaxSymbols)) {
      if (is_object) {
        add_global(symbol, name_in(names, symbol.st_name));
      } else if (symbol.getType() == elf::STT_FUNC && !symbol.isUndefined()) {
        image_.symbols.push_back({name_in(names, symbol.st_name), symbol.st_value});
      }
    }
    return {};
  }

  Image& image_;
  File file_;
  llvm::ArrayRef<Shdr> sections_;
  std::map<std::int64_t, std::uint64_t> tags_;
  std::vector<std::uint64_t> needed_;
  Bytes names_;
  std::span<const Sym> dynamic_;  // Runs on past the last symbol.
  std::vector<std::uint32_t> import_of_;
  std::uint64_t end_ = 0;
};

template <class Types>
Result<> read_as(Image& image) {
  auto file = TRIPOD_TRY(checked(llvm::object::ELFFile<Types>::create(as_text(image.file))));
  return ElfReader<Types>(image, std::move(file)).read();
}

}  // namespace

Result<> read_elf(Image& image) {
  using namespace llvm::object;
  const bool is_wide = image.file[elf::EI_CLASS] == elf::ELFCLASS64;
  image.big_endian = image.file[elf::EI_DATA] == elf::ELFDATA2MSB;
  if (image.big_endian) return is_wide ? read_as<ELF64BE>(image) : read_as<ELF32BE>(image);
  return is_wide ? read_as<ELF64LE>(image) : read_as<ELF32LE>(image);
}

}  // namespace tripod::native
