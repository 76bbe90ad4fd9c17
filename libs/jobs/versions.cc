#include "jobs/versions.h"

#include <elf.h>
#include <fcntl.h>

#include <algorithm>
#include <map>

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "base/file.h"
#include "base/hash.h"
#include "knowledge/playbooks.h"
#include "knowledge/techniques.h"

namespace tripod::jobs {
namespace {

namespace fs = std::filesystem;

// The linker's hash of a program, or failing that the whole of it.
Bytes build_id(Bytes program) {
  ByteReader header(program, offsetof(Elf64_Ehdr, e_phoff));
  const std::uint64_t table = header.u64();
  header.seek(offsetof(Elf64_Ehdr, e_phnum));
  ByteReader segments(program, table);
  for (unsigned left = header.u16(); left > 0 && segments.ok(); --left) {
    ByteReader segment(segments.take(sizeof(Elf64_Phdr)));
    if (segment.u32() != PT_NOTE) continue;
    segment.seek(offsetof(Elf64_Phdr, p_offset));
    ByteReader content(program, segment.u64());
    segment.seek(offsetof(Elf64_Phdr, p_filesz));
    for (ByteReader notes(content.take(segment.u64())); notes.remaining() > 0;) {
      const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
      const std::uint64_t name_size = padded(notes.u32());
      const std::uint64_t size = padded(notes.u32());
      const std::uint32_t type = notes.u32();
      const bool is_gnu = as_text(notes.take(name_size)).starts_with(ELF_NOTE_GNU);
      const Bytes id = notes.take(size);
      if (is_gnu && type == NT_GNU_BUILD_ID && !id.empty()) return id;
    }
  }
  return program;
}

// A missing program is reported by the first job that needs it.
std::string program_version(const fs::path& path) {
  const Result<Buffer> program =
      open_file(path, O_RDONLY).and_then([](UniqueFd file) { return Buffer::map(file.get()); });
  return program ? sha256(build_id(program->bytes())) : "";
}

}  // namespace

Result<std::vector<fs::path>> override_files(const fs::path& root) try {
  std::vector<fs::path> files;
  if (root.empty()) return files;
  fs::recursive_directory_iterator at(root, fs::directory_options::follow_directory_symlink);
  for (const fs::directory_entry& entry : at) {
    if (entry.path().filename().native().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (entry.is_regular_file()) {
      files.push_back(entry.path().lexically_relative(root));
    }
  }
  return files;
} catch (const fs::filesystem_error& error) {
  return fail("cannot read the overrides in {}: {}", root.native(), error.code().message());
}

Result<pb::Versions> stage_versions(const fs::path& programs, const fs::path& overrides,
                                    const fs::path& data_dir) {
  std::map<fs::path, std::string> files;
  for (const fs::path& file : TRIPOD_TRY(override_files(overrides))) {
    files[file] = sha256(as_bytes(TRIPOD_TRY(read_file(overrides / file))));
  }
  // An import is read by the stages that read techniques.yaml. One that is unreadable fails them.
  if (const auto bundle = read_file(knowledge::import_path(data_dir));
      bundle && !data_dir.empty()) {
    files["techniques.yaml"] += sha256(as_bytes(*bundle));
  }
  if (!data_dir.empty()) {
    for (const fs::path& file :
         TRIPOD_TRY(knowledge::playbooks_in(knowledge::playbooks_path(data_dir)))) {
      files["playbooks" / file.filename()] += sha256(as_bytes(TRIPOD_TRY(read_file(file))));
    }
  }
  using Names = std::initializer_list<std::string_view>;
  // Files are ruled out, not in, so that a new kind of override cannot leave a stale result.
  const auto version = [&](Names workers, Names not_read) {
    std::string parts;
    for (const std::string_view worker : workers) parts += program_version(programs / worker);
    for (const auto& [path, hash] : files) {
      const bool is_read = std::ranges::count(not_read, path.begin()->native()) == 0;
      if (is_read && path != "tripod.yaml") parts += path.native() + '\0' + hash;
    }
    return sha256(as_bytes(parts)).substr(0, 16);
  };
  pb::Versions versions;
  versions.set_extractor(
      version({kExtractor, "tripod-extractor-child", "tripod-extractor-feed",
               "tripod-extractor-native", "tripod-extractor-yara"},
              {"rules", "prompts", "playbooks", "policy.yaml", "techniques.yaml"}));
  versions.set_rules(version({kRanker}, {"prompts", "playbooks", "policy.yaml"}));
  versions.set_summarizer(version({kSummarizer}, {"rules", "prompts", "playbooks", "policy.yaml"}));
  versions.set_prompts(
      version({kExplorer, kReviewer, "tripod-extractor-listing"}, {"rules", "policy.yaml"}));
  return versions;
}

}  // namespace tripod::jobs
