#include <llvm/Object/MachO.h>
#include <llvm/Object/MachOUniversal.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "native/readers.h"

namespace tripod::native {
namespace {

namespace macho = llvm::MachO;
using File = llvm::object::MachOObjectFile;
using Command = File::LoadCommandInfo;

constexpr std::size_t kNameBytes = 16;
constexpr std::uint32_t kNoImport = UINT32_MAX;

class MachOReader {
 public:
  MachOReader(Image& image, const File& file) : image_(image), file_(file) {}

  Result<> read() {
    set_machine();
    const std::uint32_t type = file_.getHeader().filetype;
    image_.kind = type == macho::MH_EXECUTE  ? "program"
                  : type == macho::MH_OBJECT ? "object"
                                             : "library";
    if (type == macho::MH_OBJECT)
      image_.unread_logic = "it is an object file, whose code is not yet linked";
    for (const Command& command : file_.load_commands()) {
      if (command.C.cmd == macho::LC_SEGMENT_64) {
        add_segment(command, file_.getSegment64LoadCommand(command),
                    [&](unsigned i) { return file_.getSection64(command, i); });
      } else if (command.C.cmd == macho::LC_SEGMENT) {
        add_segment(command, file_.getSegmentLoadCommand(command),
                    [&](unsigned i) { return file_.getSection(command, i); });
      }
    }
    arrange(image_.mapped, image_.file);
    if (image_.mapped.empty()) return fail("it has no segment to load");
    image_.base = image_.mapped[0].address;
    if (image_.code.empty()) {
      image_.data = image_.mapped;
      std::ranges::copy_if(image_.mapped, std::back_inserter(image_.code), &Region::executable);
    }
    for (const Command& command : file_.load_commands()) read_command(command);
    read_symbols();
    for (const Table& table : tables_) read_table(table);
    if (image_.symbols.empty()) image_.traits.emplace_back("stripped");
    image_.overlay = clip(image_.file, end_, UINT64_MAX);
    return {};
  }

 private:
  struct Table {
    Region section;
    std::uint32_t type;
    std::uint32_t first_symbol;
  };

  void set_machine() {
    const auto set = [&](Arch arch, const char* name) {
      image_.arch = image_.big_endian ? Arch::kOther : arch;
      image_.machine = name;
    };
    switch (file_.getHeader().cputype) {
      case macho::CPU_TYPE_I386:
        return set(Arch::kX86, "x86");
      case macho::CPU_TYPE_X86_64:
        return set(Arch::kX64, "x86-64");
      case macho::CPU_TYPE_ARM:
        return set(Arch::kArm, "arm");
      case macho::CPU_TYPE_ARM64:
        return set(Arch::kArm64, "arm64");
      case macho::CPU_TYPE_POWERPC:
      case macho::CPU_TYPE_POWERPC64:
        return set(Arch::kOther, "ppc");
      default:
        image_.machine = fmt::format("machine {:#x}", file_.getHeader().cputype);
    }
  }

  static Bytes bytes_of(const Command& command) {
    return as_bytes({command.Ptr, command.C.cmdsize});
  }

  void add_segment(const Command& command, const auto& segment, const auto& section_at) {
    const bool writable = (segment.initprot & macho::VM_PROT_WRITE) != 0;
    const Bytes content = clip(image_.file, segment.fileoff, segment.filesize);
    end_ = std::max<std::uint64_t>(end_, segment.fileoff + content.size());
    image_.mapped.push_back({name_in(clip(bytes_of(command), 8, kNameBytes), 0), segment.vmaddr,
                             segment.vmsize, content, writable,
                             (segment.initprot & macho::VM_PROT_EXECUTE) != 0});
    for (unsigned i = 0; i < segment.nsects; ++i) {
      const auto section = section_at(i);
      const std::uint32_t type = section.flags & macho::SECTION_TYPE;
      const bool is_code =
          (section.flags & (macho::S_ATTR_PURE_INSTRUCTIONS | macho::S_ATTR_SOME_INSTRUCTIONS)) !=
          0;
      const bool is_stored = type != macho::S_ZEROFILL && type != macho::S_THREAD_LOCAL_ZEROFILL;
      const Region region{
          name_in(clip(bytes_of(command), sizeof segment + i * sizeof section, kNameBytes), 0),
          section.addr,
          section.size,
          is_stored ? clip(content, section.addr - segment.vmaddr, section.size) : Bytes(),
          writable,
          is_code};
      image_.sections.push_back(region);
      tables_.push_back({region, type, section.reserved1});
      if (is_code) {
        image_.code.push_back(region);
      } else if (region.name != "__eh_frame" && region.name != "__unwind_info" &&
                 segment.vmsize != 0) {
        image_.data.push_back(region);
      }
    }
  }

  void read_command(const Command& command) {
    switch (command.C.cmd) {
      case macho::LC_MAIN:
        image_.entry = image_.base + file_.getEntryPointCommand(command).entryoff;
        return;
      case macho::LC_UNIXTHREAD:
        return read_thread(bytes_of(command));
      case macho::LC_LOAD_DYLIB:
      case macho::LC_LOAD_WEAK_DYLIB:
      case macho::LC_REEXPORT_DYLIB:
      case macho::LC_LAZY_LOAD_DYLIB:
      case macho::LC_LOAD_UPWARD_DYLIB:
        return image_.libraries.push_back(
            name_in(bytes_of(command), file_.getDylibIDLoadCommand(command).dylib.name));
      case macho::LC_LOAD_DYLINKER:
        image_.interpreter = name_in(bytes_of(command), file_.getDylinkerCommand(command).name);
        return;
      case macho::LC_CODE_SIGNATURE:
        image_.traits.emplace_back("signature (not checked)");
        return;
      case macho::LC_ENCRYPTION_INFO:
      case macho::LC_ENCRYPTION_INFO_64:
        if (file_.getEncryptionInfoCommand(command).cryptid != 0)
          image_.unread_logic = "its code is encrypted for the App Store";
        return;
      case macho::LC_FUNCTION_STARTS:
        return read_starts(file_.getLinkeditDataLoadCommand(command));
      default:
        return;
    }
  }

  // The entry is the program counter among the saved registers.
  void read_thread(Bytes command) {
    const std::size_t place = image_.arch == Arch::kX86   ? 10
                              : image_.arch == Arch::kX64 ? 16
                              : image_.arch == Arch::kArm ? 15
                                                          : 32;
    ByteReader reader(command, 16 + place * image_.word);
    const Address entry = image_.word == 8 ? reader.u64() : reader.u32();
    if (reader.ok() && image_.arch != Arch::kOther) image_.entry = entry;
  }

  void read_starts(const macho::linkedit_data_command& table) {
    ByteReader reader(clip(image_.file, table.dataoff, table.datasize));
    Address start = image_.base;
    while (const std::uint32_t distance = reader.uleb128())
      image_.starts.push_back(start += distance);
  }

  void read_symbols() {
    const Bytes names = as_bytes(file_.getStringTableData());
    const auto add = [&](const auto& symbol) {
      import_of_.push_back(kNoImport);
      const std::string_view name = name_in(names, symbol.n_strx);
      if ((symbol.n_type & macho::N_STAB) != 0 || name.empty()) return;
      if ((symbol.n_type & macho::N_TYPE) == macho::N_UNDF) {
        const std::size_t library = macho::GET_LIBRARY_ORDINAL(symbol.n_desc) - 1U;
        import_of_.back() = image_.imports.size();
        image_.imports.push_back(
            {name, library < image_.libraries.size() ? image_.libraries[library] : ""});
        return;
      }
      const bool is_exported = (symbol.n_type & (macho::N_EXT | macho::N_PEXT)) == macho::N_EXT;
      (is_exported ? image_.exports : image_.symbols).push_back({name, symbol.n_value});
    };
    for (const auto& symbol : file_.symbols()) {
      if (import_of_.size() == kMaxSymbols) break;
      const auto raw = symbol.getRawDataRefImpl();
      file_.is64Bit() ? add(file_.getSymbol64TableEntry(raw)) : add(file_.getSymbolTableEntry(raw));
    }
  }

  void read_table(const Table& table) {
    const Region& section = table.section;
    if (table.type == macho::S_MOD_INIT_FUNC_POINTERS && !std::exchange(has_initializers_, true))
      add_initializers(image_, section.address, section.content.size());
    if (table.type == macho::S_INIT_FUNC_OFFSETS && !std::exchange(has_initializers_, true)) {
      for (ByteReader reader(section.content); reader.remaining() >= 4;)
        image_.initializers.push_back(image_.base + reader.u32());
    }
    if (table.type != macho::S_LAZY_SYMBOL_POINTERS &&
        table.type != macho::S_NON_LAZY_SYMBOL_POINTERS)
      return;
    const macho::dysymtab_command dynamic = file_.getDysymtabLoadCommand();
    for (std::uint64_t i = 0; i < section.content.size() / image_.word; ++i) {
      if (table.first_symbol + i >= dynamic.nindirectsyms || slots_left_-- <= 0) break;
      const std::uint32_t symbol =
          file_.getIndirectSymbolTableEntry(dynamic, table.first_symbol + i);
      if (symbol < import_of_.size() && import_of_[symbol] != kNoImport)
        image_.import_slots.push_back({section.address + i * image_.word, import_of_[symbol]});
    }
  }

  Image& image_;
  const File& file_;
  std::vector<Table> tables_;
  std::vector<std::uint32_t> import_of_;
  std::int64_t slots_left_ = kMaxSymbols;
  bool has_initializers_ = false;
  std::uint64_t end_ = 0;
};

}  // namespace

Result<std::vector<Bytes>> macho_slices(Bytes file) {
  if (file[0] != 0xca) return std::vector{file};
  const auto fat = TRIPOD_TRY(checked(llvm::object::MachOUniversalBinary::create(buffer_of(file))));
  std::vector<Bytes> slices;
  for (const auto& slice : fat->objects())
    slices.push_back(clip(file, slice.getOffset(), slice.getSize()));
  return slices;
}

Result<> read_macho(Image& image) {
  if (format_of(image.file) != Format::kMachO || image.file[0] == 0xca)
    return fail("a slice of it is no Mach-O file");
  image.big_endian = image.file[0] == 0xfe;
  image.word = image.file[image.big_endian ? 3 : 0] == 0xcf ? 8 : 4;
  const auto file =
      TRIPOD_TRY(checked(File::create(buffer_of(image.file), !image.big_endian, image.word == 8)));
  return MachOReader(image, *file).read();
}

}  // namespace tripod::native
