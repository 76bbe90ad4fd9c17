// tripodd's end of the cluster: it admits nodes, and presents their workers like our own.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "bus/keys.h"
#include "bus/socket.h"
#include "coordinator/courier.h"
#include "coordinator/foreman.h"
#include "coordinator/log.h"

namespace tripod::pb {
class QueueState;
}

namespace tripod::coordinator {

class Gateway {
 public:
  // Listens on cluster.listen.
  static Result<std::unique_ptr<Gateway>> open(const pb::Settings& settings, Foreman& foreman,
                                               const Log& log);
  Gateway(const pb::Settings& settings, Foreman& foreman, Log log)
      : settings_(settings), foreman_(foreman), log_(std::move(log)), courier_(settings) {}

  // The loop should call listen() when either has something.
  const bus::Socket& socket() const { return *socket_; }
  int fd() const { return courier_.fd(); }
  void listen();

  // Reads the allowed keys again, and sends heartbeats. With `expire`, it drops the silent nodes.
  void tick(bool expire);

  // Reads the overrides and the imported knowledge again. Every node must then join afresh.
  Result<> reload();

  void describe(pb::QueueState& state) const;

 private:
  struct Node {
    std::string name;
    std::string key;
    pb::Join join;
    Clock::time_point heard;
    std::map<std::uint64_t, std::uint64_t> workers;  // Our ids, by the node's numbers.
    std::map<std::uint64_t, Courier::Permit> leases;
    bool leaving = false;
  };

  bool admits(const std::string& key, const std::string& address);
  void read_keys();
  void warn_once(std::string_view event, const std::string& text);
  void welcome(const bus::Peer& peer, const pb::Join& join);
  void take(const bus::Peer& peer, Node& node, pb::FromNode message);
  void admit(const bus::Peer& peer, Node& node, std::uint64_t number, std::string_view program);
  void relay(Node& node, std::uint64_t number, pb::FromWorker message);
  void lose_worker(Node& node, std::uint64_t number, const std::string& why);
  void turn_away(const bus::Peer& peer, const std::string& why);
  void drop(const bus::Peer& peer, const std::string& why);

  const pb::Settings& settings_;
  Foreman& foreman_;
  Log log_;
  std::optional<bus::Socket> socket_;
  Courier courier_;
  pb::Versions programs_;
  pb::ToNode joined_;
  std::map<std::string, std::string> allowed_;  // Names, by key in hex.
  std::map<bus::Peer, Node> nodes_;
  std::set<std::string> warned_;
  std::uint64_t last_id_ = UINT32_MAX;  // Above those of our own workers.
  std::uint64_t keys_refused_ = 0;
};

}  // namespace tripod::coordinator
