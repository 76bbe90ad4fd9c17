#include "extractor/unpack.h"

#include "base/limits.h"
#include "base/text.h"
#include "store/samples.h"
#include "store/shard.h"

namespace tripod::extractor {
namespace {

// Small pages let analysis begin while the rest is unpacked, and lose little to a crash.
constexpr std::uint64_t kPageMembers = 128;
constexpr std::uint64_t kPageBytes = std::uint64_t{256} << 20;
constexpr std::size_t kMaxTextBytes = 2048;

// A full disk is no fault of the member's.
template <class T>
Outcome<T> from_store(Result<T> result) {
  return std::move(result).map_error(
      [](const Error& error) { return failure(pb::Failure::disk, error.message).value(); });
}

Outcome<void> store_member(Child& child, std::uint64_t index, const pb::Shard& shard,
                           const std::filesystem::path& data_dir, pb::Member& member) {
  pb::ChildRequest request;
  request.set_member(index);
  member.set_name(shorten(TRIPOD_TRY(child.ask(request, pb::ChildReply::kMemberName)).member_name(),
                          kMaxTextBytes));
  std::unique_ptr<store::SampleWriter> writer;
  std::uint64_t size = 0;
  while (true) {
    const pb::ChildReply reply = TRIPOD_TRY(child.receive());
    if (reply.has_restart()) {
      writer.reset();
      size = 0;
      continue;
    }
    if (!reply.member_end().empty()) {
      member.set_error(shorten(reply.member_end(), kMaxTextBytes));
      return {};
    }
    if (!writer) writer = TRIPOD_TRY(from_store(store::SampleWriter::create(data_dir)));
    if (reply.has_member_end()) break;
    size += reply.data().size();
    if (!reply.has_data() || size > kMaxAppBytes) return child.reject();
    TRIPOD_TRY(from_store(writer->add(as_bytes(reply.data()))));
  }
  member.set_sha256(writer->sha256());
  member.set_size(size);
  if (store::in_shard(shard, member.sha256())) TRIPOD_TRY(from_store(writer->commit()));
  return {};
}

}  // namespace

Outcome<pb::Unpacked> unpack(Child& child, const pb::UnpackTask& task,
                             const std::filesystem::path& data_dir, bool& reusable) {
  pb::ChildRequest request;
  request.set_count_members(true);
  const std::uint64_t count =
      TRIPOD_TRY(child.ask(request, pb::ChildReply::kMemberCount)).member_count();
  if (count > kMaxEntries) return child.reject();

  pb::Unpacked page;
  std::uint64_t next = task.start();
  std::uint64_t bytes = 0;
  while (next < count && reusable && next - task.start() < kPageMembers && bytes < kPageBytes) {
    pb::Member member;
    const Outcome<void> stored = store_member(child, next++, task.shard(), data_dir, member);
    bytes += member.size();
    if (member.name().empty()) member.set_name(fmt::format("member {}", next));
    if (!stored) {
      if (stored.error().cause() != pb::Failure::sample) return tl::unexpected(stored.error());
      member.set_error(stored.error().message());
      reusable = false;
    }
    // One that cannot be read has no hash, and every shard reports it.
    if (!member.error().empty() || store::in_shard(task.shard(), member.sha256())) {
      *page.add_members() = std::move(member);
    }
  }
  if (next < count) page.set_next(next);
  return page;
}

}  // namespace tripod::extractor
