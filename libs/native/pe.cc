// LLVM reads the headers. Its iterators over the import and export tables trust their terminators,
// so those are walked here, with its records, within the bounds of a section.
#include <llvm/Object/COFF.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "native/readers.h"

namespace tripod::native {
namespace {

namespace coff = llvm::COFF;
namespace object = llvm::object;

constexpr std::size_t kMaxTlsCallbacks = 256;
constexpr std::uint8_t kChainedUnwindInfo = 4 << 3;

class PeReader {
 public:
  PeReader(Image& image, const object::COFFObjectFile& file) : image_(image), file_(file) {}

  Result<> read() {
    const auto* narrow = file_.getPE32Header();
    const auto* wide = file_.getPE32PlusHeader();
    if (narrow == nullptr && wide == nullptr) return fail("it has no optional header");
    image_.word = wide != nullptr ? 8 : 4;
    image_.base = file_.getImageBase();
    image_.is_relocatable = wide != nullptr;
    image_.kind = (file_.getCharacteristics() & coff::IMAGE_FILE_DLL) != 0 ? "library" : "program";
    wide != nullptr ? read_header(*wide) : read_header(*narrow);
    set_machine();
    read_sections();
    read_imports();
    read_exports();
    read_functions();
    if (!directory(coff::CLR_RUNTIME_HEADER).empty()) {
      image_.traits.emplace_back(".NET");
      image_.unread_logic = "its logic is .NET bytecode";
    }
    return {};
  }

 private:
  void read_header(const auto& header) {
    if (header.AddressOfEntryPoint != 0) image_.entry = image_.base + header.AddressOfEntryPoint;
    if (header.Subsystem == coff::IMAGE_SUBSYSTEM_NATIVE) image_.traits.emplace_back("driver");
    image_.mapped.push_back(
        {"", image_.base, header.SizeOfHeaders, clip(image_.file, 0, header.SizeOfHeaders)});
  }

  void set_machine() {
    const auto set = [&](Arch arch, const char* name) {
      image_.arch = arch;
      image_.machine = name;
    };
    switch (file_.getMachine()) {
      case coff::IMAGE_FILE_MACHINE_I386:
        return set(Arch::kX86, "x86");
      case coff::IMAGE_FILE_MACHINE_AMD64:
        return set(Arch::kX64, "x86-64");
      case coff::IMAGE_FILE_MACHINE_ARMNT:
        return set(Arch::kArm, "arm");
      case coff::IMAGE_FILE_MACHINE_ARM64:
        return set(Arch::kArm64, "arm64");
      default:
        image_.machine = fmt::format("machine {:#x}", file_.getMachine());
    }
  }

  void read_sections() {
    std::uint64_t end = image_.mapped[0].content.size();
    for (const object::SectionRef& reference : file_.sections()) {
      const object::coff_section& section = *file_.getCOFFSection(reference);
      const auto name = checked(file_.getSectionName(&section));
      const Bytes stored = clip(image_.file, section.PointerToRawData, section.SizeOfRawData);
      const std::uint64_t size =
          section.VirtualSize != 0 ? section.VirtualSize : section.SizeOfRawData;
      const Region region{name ? std::string_view(*name) : "",
                          image_.base + section.VirtualAddress,
                          size,
                          clip(stored, 0, size),
                          (section.Characteristics & coff::IMAGE_SCN_MEM_WRITE) != 0,
                          (section.Characteristics & coff::IMAGE_SCN_MEM_EXECUTE) != 0};
      if (!stored.empty()) end = std::max(end, section.PointerToRawData + stored.size());
      image_.sections.push_back(region);
      image_.mapped.push_back(region);
      const bool is_code = region.executable || (image_.entry && region.holds(*image_.entry));
      if (is_code) image_.code.push_back(region);
      if (is_code && stored.size() < section.SizeOfRawData)
        image_.unread_logic = "the file ends before its code does";
      if (region.name != ".reloc" && region.name != ".pdata" && !region.name.starts_with(".debug"))
        image_.data.push_back(region);
    }
    // Some compilers keep their strings among the code.
    if (std::ranges::count(image_.sections, ".rdata", &Region::name) > 0)
      std::erase_if(image_.data, [](const Region& region) { return region.name == ".text"; });
    arrange(image_.mapped, image_.file);
    if (const std::uint64_t symbols = file_.getPointerToSymbolTable(); symbols != 0) {
      const std::uint64_t names = symbols + std::uint64_t{file_.getRawNumberOfSymbols()} * 18;
      if (symbols <= end) end = std::max(end, names + ByteReader(image_.file, names).u32());
    }
    image_.overlay = clip(image_.file, end, UINT64_MAX);
    // This directory alone gives a place in the file.
    const object::data_directory* signature = file_.getDataDirectory(coff::CERTIFICATE_TABLE);
    if (signature == nullptr || signature->Size == 0) return;
    image_.traits.emplace_back("signature (not checked)");
    if (signature->RelativeVirtualAddress >= end)
      image_.overlay = clip(image_.overlay, 0, signature->RelativeVirtualAddress - end);
  }

  Bytes at(std::uint64_t relative) const {
    return relative == 0 ? Bytes() : image_.bytes_at(image_.base + relative);
  }

  // To the end of its section, unless `exactly`.
  Bytes directory(std::uint32_t index, bool exactly = false) const {
    const object::data_directory* entry = file_.getDataDirectory(index);
    if (entry == nullptr) return {};
    const Bytes rest = at(entry->RelativeVirtualAddress);
    return exactly ? clip(rest, 0, entry->Size) : rest;
  }

  void read_imports() {
    for (const auto& entry :
         records<object::coff_import_directory_table_entry>(directory(coff::IMPORT_TABLE))) {
      if (entry.NameRVA == 0 || entry.ImportAddressTableRVA == 0) break;
      const std::uint32_t names = entry.ImportLookupTableRVA != 0 ? entry.ImportLookupTableRVA
                                                                  : entry.ImportAddressTableRVA;
      add_library(entry.NameRVA, names, entry.ImportAddressTableRVA);
    }
    for (const auto& entry : records<object::delay_import_directory_table_entry>(
             directory(coff::DELAY_IMPORT_DESCRIPTOR))) {
      if (entry.Name == 0) break;
      add_library(entry.Name, entry.DelayImportNameTable, entry.DelayImportAddressTable);
    }
  }

  void add_library(std::uint32_t name, std::uint32_t names, std::uint32_t slots) {
    const std::string_view library = name_in(at(name), 0);
    image_.libraries.push_back(library);
    ByteReader reader(at(names));
    for (Address slot = image_.base + slots; image_.imports.size() < kMaxSymbols;
         slot += image_.word) {
      const std::uint64_t entry = image_.word == 8 ? reader.u64() : reader.u32();
      if (entry == 0) break;
      image_.import_slots.push_back({slot, image_.imports.size()});
      const bool by_ordinal = entry >> (8 * image_.word - 1) != 0;
      image_.imports.push_back({by_ordinal ? "" : name_in(at(entry), 2), library,
                                by_ordinal ? static_cast<std::uint16_t>(entry) : 0U});
    }
  }

  void read_exports() {
    using Word = llvm::support::ulittle32_t;
    const auto tables =
        records<object::export_directory_table_entry>(directory(coff::EXPORT_TABLE));
    if (tables.empty()) return;
    const auto& table = tables[0];
    const auto list = [&](std::uint32_t place, std::uint64_t count, std::size_t width) {
      return clip(at(place), 0, std::min(count, kMaxSymbols) * width);
    };
    const auto targets =
        records<Word>(list(table.ExportAddressTableRVA, table.AddressTableEntries, 4));
    const auto names = records<Word>(list(table.NamePointerRVA, table.NumberOfNamePointers, 4));
    const auto places = records<llvm::support::ulittle16_t>(
        list(table.OrdinalTableRVA, table.NumberOfNamePointers, 2));
    std::vector<bool> is_named(targets.size());
    for (std::size_t i = 0; i < std::min(names.size(), places.size()); ++i) {
      if (places[i] >= targets.size()) continue;
      is_named[places[i]] = true;
      image_.exports.push_back({name_in(at(names[i]), 0), image_.base + targets[places[i]]});
    }
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (!is_named[i] && targets[i] != 0) image_.exports.push_back({"", image_.base + targets[i]});
    }
  }

  void read_functions() {
    const std::size_t width = image_.arch == Arch::kX64 ? 12 : 8;
    ByteReader reader(directory(coff::EXCEPTION_TABLE, true));
    while (reader.remaining() >= width) {
      ByteReader entry(reader.take(width));
      const Address start = image_.base + entry.u32();
      entry.skip(4);
      // A chained entry goes on with the function before it.
      if (width == 8 || (ByteReader(at(entry.u32())).u8() & kChainedUnwindInfo) == 0)
        image_.starts.push_back(start);
    }
    ByteReader tls(directory(coff::TLS_TABLE), 3 * image_.word);
    const Address callbacks = image_.word == 8 ? tls.u64() : tls.u32();
    std::size_t count = 0;
    while (count < kMaxTlsCallbacks && image_.pointer_at(callbacks + count * image_.word)) ++count;
    add_initializers(image_, callbacks, count * image_.word);
  }

  Image& image_;
  const object::COFFObjectFile& file_;
};

}  // namespace

Result<> read_pe(Image& image) {
  const auto file = TRIPOD_TRY(checked(object::COFFObjectFile::create(buffer_of(image.file))));
  return PeReader(image, *file).read();
}

}  // namespace tripod::native
