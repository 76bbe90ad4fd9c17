#include "node/shift.h"

#include <algorithm>

#include "base/text.h"
#include "store/directory.h"
#include "store/samples.h"

namespace tripod::node {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDepot = "depot";
constexpr std::chrono::seconds kRestAfterRefusal(30);

// The field that names the sample's file, or null if the work needs none.
std::string* path_in(pb::ToWorker& work) {
  if (work.has_question()) return work.mutable_question()->mutable_path();
  if (work.task().has_extract()) return work.mutable_task()->mutable_extract()->mutable_path();
  if (work.task().has_unpack()) return work.mutable_task()->mutable_unpack()->mutable_path();
  return nullptr;
}

}  // namespace

Result<std::unique_ptr<Shift>> Shift::begin(const pb::Settings& own, const fs::path& directory,
                                            const pb::Joined& joined, bus::Socket& link,
                                            const coordinator::Log& log) {
  TRIPOD_TRY(store::make_directories(directory / kDepot));
  TRIPOD_TRY(store::make_directories(directory / coordinator::kNodeOverrides));
  for (const pb::Joined::File& file : joined.files()) {
    const fs::path path = file.path();
    if (path.is_absolute() || std::ranges::count(path, "..") != 0) {
      return fail("it sent a file for {}", file.path());
    }
    TRIPOD_TRY(store::make_directories((directory / path).parent_path()));
    TRIPOD_TRY(write_file(directory / path, file.content()));
  }
  pb::Settings given = joined.settings();
  given.set_data_dir(directory);
  if (!given.overrides().empty()) given.set_overrides(directory / coordinator::kNodeOverrides);
  *given.mutable_retention() = own.retention();
  bus::Socket workers = TRIPOD_TRY(
      bus::Socket::listen(TRIPOD_TRY(bus::make_context(directory)), bus::kWorkersSocket));
  return std::make_unique<Shift>(own, given, std::move(workers), link, log);
}

Shift::Shift(const pb::Settings& own, const pb::Settings& given, bus::Socket workers,
             bus::Socket& link, const coordinator::Log& log)
    : link_(link),
      log_(log),
      keyring_(own.model()),
      depot_(fs::path(given.data_dir()) / kDepot,
             [this](const pb::Piece& wanted) {
               pb::FromNode message;
               *message.mutable_fetch() = wanted;
               link_.send(message);
             }),
      uploads_(
          given.data_dir(),
          [this](pb::Piece piece) {
            pb::FromNode message;
            *message.mutable_store() = std::move(piece);
            link_.send(message);
          },
          [this](pb::FromWorker result) { finish(std::move(result)); }),
      supervisor_(given, std::move(workers), *this, log) {}

void Shift::keep_running(const std::vector<std::string_view>& programs) {
  std::erase_if(refused_,
                [](const auto& each) { return Clock::now() - each.second > kRestAfterRefusal; });
  for (const std::string_view program : programs) {
    if (!refused_.contains(program)) supervisor_.demand(program);
  }
}

void Shift::take(pb::ToNode message) {
  if (message.has_fetched()) return depot_.take(message.fetched());
  if (message.has_stored()) return uploads_.take(message.stored());
  // If it has gone, tripodd is about to hear so.
  const auto worker = workers_.find(message.worker());
  if (worker == workers_.end()) return;
  if (message.has_message()) return hand_on(worker->first, std::move(*message.mutable_message()));
  if (message.has_stop()) std::function(worker->second.stop)(message.stop());
}

void Shift::hand_on(std::uint64_t worker, pb::ToWorker message) {
  if (message.task().has_model()) keyring_.unlock(*message.mutable_task()->mutable_model());
  if (!message.has_reply()) leases_[message.id()].worker = worker;
  std::string* path = path_in(message);
  const std::string sample =
      (message.has_task() ? message.task().sha256() : message.question().sha256());
  if (path == nullptr || !store::is_sha256(sample)) {
    if (path != nullptr) path->clear();
    workers_.at(worker).send(std::move(message));
    return;
  }
  *path = depot_.path(sample);
  leases_[message.id()].sample = sample;
  depot_.hold(sample, [this, worker, message = std::move(message)](const pb::Failure* failure) {
    if (!leases_.contains(message.id())) return;
    if (failure == nullptr) {
      workers_.at(worker).send(message);
      return;
    }
    pb::FromWorker result;
    result.set_id(message.id());
    *result.mutable_result()->mutable_failure() = *failure;
    finish(std::move(result));
  });
}

void Shift::admit(coordinator::Worker worker) {
  pb::FromNode message;
  message.set_worker(worker.id);
  message.set_ready(std::string(worker.program));
  link_.send(message);
  workers_[message.worker()] = std::move(worker);
}

void Shift::hear(std::uint64_t worker, pb::FromWorker message) {
  if (message.has_call()) return tell(worker, std::move(message));
  if (message.result().has_unpacked()) return uploads_.start(std::move(message));
  finish(std::move(message));
}

void Shift::finish(pb::FromWorker result) {
  const auto lease = leases_.extract(result.id());
  if (!lease) return;
  if (const std::string& sample = lease.mapped().sample; !sample.empty()) {
    depot_.release(sample, result.result().unpacked().next() != 0);
  }
  tell(lease.mapped().worker, std::move(result));
}

void Shift::tell(std::uint64_t worker, pb::FromWorker message) {
  pb::FromNode wrapped;
  wrapped.set_worker(worker);
  *wrapped.mutable_message() = std::move(message);
  link_.send(wrapped);
}

void Shift::dismiss(std::uint64_t worker, const std::string& why) {
  if (workers_.erase(worker) == 0) return;
  std::erase_if(leases_, [&](const auto& entry) {
    const auto& [id, lease] = entry;
    if (lease.worker != worker) return false;
    if (!lease.sample.empty()) depot_.release(lease.sample, false);
    uploads_.cancel(id);
    return true;
  });
  pb::FromNode message;
  message.set_worker(worker);
  message.set_ended(to_utf8(why));
  link_.send(message);
}

void Shift::refuse(std::string_view program, const std::string& why) {
  refused_[program] = Clock::now();
  log_.warn("{}", why);
  pb::FromNode message;
  message.set_ended(to_utf8(why));
  link_.send(message);
}

}  // namespace tripod::node
