// A node's work from one joining to the next. It runs the ordinary workers and stands in for
// tripodd, so that they hold no key and know nothing of the network.
#pragma once

#include <map>
#include <memory>

#include "coordinator/keyring.h"
#include "coordinator/supervisor.h"
#include "node/depot.h"
#include "node/uploads.h"

namespace tripod::node {

class Shift : public coordinator::Foreman {
 public:
  // Lays out `directory`, which must be empty, as the workers' data directory.
  static Result<std::unique_ptr<Shift>> begin(const pb::Settings& own,
                                              const std::filesystem::path& directory,
                                              const pb::Joined& joined, bus::Socket& link,
                                              const coordinator::Log& log);
  Shift(const pb::Settings& own, const pb::Settings& given, bus::Socket workers, bus::Socket& link,
        const coordinator::Log& log);

  coordinator::Supervisor& supervisor() { return supervisor_; }

  // Starts those of `programs` that are not running, unless they have just failed to start.
  void keep_running(const std::vector<std::string_view>& programs);

  void take(pb::ToNode message);
  void trim() { depot_.trim(); }

  void admit(coordinator::Worker worker) override;
  void hear(std::uint64_t worker, pb::FromWorker message) override;
  void dismiss(std::uint64_t worker, const std::string& why) override;
  void refuse(std::string_view program, const std::string& why) override;

 private:
  struct Lease {
    std::uint64_t worker = 0;
    std::string sample;  // That the depot holds for it, if any.
  };

  void hand_on(std::uint64_t worker, pb::ToWorker message);
  void finish(pb::FromWorker result);
  void tell(std::uint64_t worker, pb::FromWorker message);

  bus::Socket& link_;
  coordinator::Log log_;
  coordinator::Keyring keyring_;
  Depot depot_;
  Uploads uploads_;
  std::map<std::uint64_t, coordinator::Worker> workers_;
  std::map<std::uint64_t, Lease> leases_;
  std::map<std::string_view, Clock::time_point> refused_;
  coordinator::Supervisor supervisor_;
};

}  // namespace tripod::node
