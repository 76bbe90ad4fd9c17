#include "node/uploads.h"

#include <unistd.h>

#include "store/samples.h"

namespace tripod::node {

void Uploads::start(pb::FromWorker result) {
  Upload& upload = uploads_[result.id()];
  upload.result = std::move(result);
  go_on(upload, 0);
}

void Uploads::go_on(Upload& upload, std::uint64_t offset) {
  const auto& members = upload.result.result().unpacked().members();
  while (upload.member < members.size() && !members[upload.member].error().empty()) ++upload.member;
  const std::uint64_t lease = upload.result.id();
  if (upload.member == members.size()) {
    return done_(std::move(uploads_.extract(lease).mapped().result));
  }
  pb::Piece piece;
  piece.set_lease(lease);
  piece.set_sha256(members[upload.member].sha256());
  piece.set_offset(offset);
  // If the file is gone because the same bytes were sent before, the receipt will say so.
  store_(coordinator::read_piece(store::sample_path(data_dir_, piece.sha256()), piece));
}

void Uploads::take(const pb::Piece& receipt) {
  const auto found = uploads_.find(receipt.lease());
  if (found == uploads_.end()) return;
  Upload& upload = found->second;
  if (!receipt.error().empty()) return give_up(upload, receipt.error());
  if (!receipt.last()) return go_on(upload, receipt.offset());
  const pb::Member& member = upload.result.result().unpacked().members(upload.member++);
  unlink(store::sample_path(data_dir_, member.sha256()).c_str());
  go_on(upload, 0);
}

void Uploads::give_up(Upload& upload, const std::string& why) {
  pb::FromWorker failed;
  failed.set_id(upload.result.id());
  failed.mutable_result()->mutable_failure()->set_cause(pb::Failure::disk);
  failed.mutable_result()->mutable_failure()->set_message("tripodd cannot store a member: " + why);
  cancel(failed.id());
  done_(std::move(failed));
}

void Uploads::cancel(std::uint64_t lease) {
  const auto upload = uploads_.extract(lease);
  if (!upload) return;
  for (const pb::Member& member : upload.mapped().result.result().unpacked().members()) {
    if (member.error().empty()) unlink(store::sample_path(data_dir_, member.sha256()).c_str());
  }
}

}  // namespace tripod::node
