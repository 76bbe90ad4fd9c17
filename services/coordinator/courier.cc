#include "coordinator/courier.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"

namespace tripod::coordinator {

Courier::Permit Courier::permit(const pb::ToWorker& work, std::uint64_t worker) {
  Permit permit{.worker = worker, .sha256 = work.question().sha256()};
  if (work.task().has_extract() || work.task().has_unpack()) permit.sha256 = work.task().sha256();
  if (work.task().has_unpack()) {
    permit.upload = std::make_shared<std::unique_ptr<store::SampleWriter>>();
  }
  return permit;
}

void Courier::fetch(const pb::Piece& wanted, bool permitted, const Reply& reply) {
  if (!permitted || !store::is_sha256(wanted.sha256())) {
    pb::ToNode refusal;
    refusal.mutable_fetched()->set_sha256(wanted.sha256());
    refusal.mutable_fetched()->set_error("the node has no task that needs this sample");
    return reply(refusal);
  }
  threads_.run_aside([this, wanted, reply](const std::stop_token&) -> Desk::Finish {
    pb::ToNode message;
    *message.mutable_fetched() =
        read_piece(store::sample_path(settings_.data_dir(), wanted.sha256()), wanted);
    return [reply, message = std::make_shared<pb::ToNode>(std::move(message))] { reply(*message); };
  });
}

void Courier::store(const pb::Piece& piece, const Permit* permit, const Reply& reply) {
  pb::ToNode message;
  pb::Piece& receipt = *message.mutable_stored();
  receipt.set_lease(piece.lease());
  receipt.set_offset(piece.offset() + piece.data().size());
  // A second owner is the thread that still writes the piece before.
  if (permit == nullptr || permit->upload.use_count() != 1) {
    receipt.set_error("the node has no task that unpacks a feed");
    return reply(message);
  }
  threads_.run_aside([this, piece, reply, message,
                      upload = permit->upload](const std::stop_token&) mutable -> Desk::Finish {
    const Result<bool> whole = write(piece, *upload);
    if (whole.value_or(true)) upload->reset();
    upload.reset();
    message.mutable_stored()->set_last(whole.value_or(false));
    if (!whole) message.mutable_stored()->set_error(to_utf8(whole.error().message));
    return [reply, message] { reply(message); };
  });
}

// Returns whether the whole sample is now stored.
Result<bool> Courier::write(const pb::Piece& piece,
                            std::unique_ptr<store::SampleWriter>& writer) const {
  if (piece.offset() == 0) {
    // As when the bytes are stored here, retention counts from this arrival.
    const auto path = store::sample_path(settings_.data_dir(), piece.sha256());
    if (has(piece.sha256()) && utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0) return true;
    writer = TRIPOD_TRY(store::SampleWriter::create(settings_.data_dir()));
  }
  if (!piece.error().empty()) return fail("{}", piece.error());
  if (!writer) return fail("a sample came without its start");
  TRIPOD_TRY(writer->add(as_bytes(piece.data())));
  if (piece.last()) TRIPOD_TRY(writer->commit());
  return piece.last();
}

bool Courier::has(const std::string& sha256) const {
  return store::is_sha256(sha256) &&
         access(store::sample_path(settings_.data_dir(), sha256).c_str(), F_OK) == 0;
}

bool Courier::has_members(const pb::Unpacked& page) const {
  return std::ranges::all_of(page.members(), [&](const pb::Member& member) {
    return !member.error().empty() || has(member.sha256());
  });
}

}  // namespace tripod::coordinator
