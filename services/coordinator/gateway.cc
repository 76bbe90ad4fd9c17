#include "coordinator/gateway.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/process.h"
#include "base/text.h"
#include "bus/launch.h"
#include "jobs/versions.h"
#include "knowledge/playbooks.h"
#include "knowledge/techniques.h"
#include "proto/queue.pb.h"

namespace tripod::coordinator {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFileBytes = std::size_t{128} << 20;
constexpr std::size_t kMaxHostBytes = 64;
constexpr std::uint32_t kMaxSlots = 256;
// Whoever can reach the port must not be able to fill the log, or our memory.
constexpr std::size_t kMaxWarnings = 1000;

// What workers read of the overrides. Anything else in that directory may be a secret.
constexpr std::array kShared = {"android", "playbooks",   "prompts",        "rules",
                                "yara",    "policy.yaml", "techniques.yaml"};

Result<pb::Joined> read_joined(const pb::Settings& settings) {
  std::map<fs::path, fs::path> files;  // By their place on a node.
  for (const fs::path& file : TRIPOD_TRY(jobs::override_files(settings.overrides()))) {
    if (std::ranges::count(kShared, file.begin()->native()) == 0) continue;
    files[kNodeOverrides / file] = settings.overrides() / file;
  }
  std::error_code absent;
  if (const fs::path imported = knowledge::import_path(settings.data_dir());
      fs::exists(imported, absent)) {
    files[knowledge::import_path("")] = imported;
  }
  for (const fs::path& file :
       TRIPOD_TRY(knowledge::playbooks_in(knowledge::playbooks_path(settings.data_dir())))) {
    files[knowledge::playbooks_path("") / file.filename()] = file;
  }
  pb::Joined joined;
  *joined.mutable_settings() = bus::without_secrets(settings);
  std::size_t bytes = 0;
  for (const auto& [place, path] : files) {
    pb::Joined::File& file = *joined.add_files();
    file.set_path(place);
    file.set_content(TRIPOD_TRY(read_file(path)));
    bytes += file.content().size();
    if (bytes > kMaxFileBytes) {
      return fail("the overrides are over {} MiB, too much to send to nodes", kMaxFileBytes >> 20);
    }
  }
  return joined;
}

}  // namespace

Result<std::unique_ptr<Gateway>> Gateway::open(const pb::Settings& settings, Foreman& foreman,
                                               const Log& log) {
  const pb::ClusterSettings& cluster = settings.cluster();
  if (cluster.key_file().empty() || cluster.allowed_keys().empty()) {
    return fail("--listen needs --key-file and --allowed-keys; 'tripod keygen' makes keys");
  }
  const bus::KeyPair keys = TRIPOD_TRY(bus::read_secret_key(cluster.key_file()));
  if (const auto problems = bus::read_public_keys(cluster.allowed_keys()).problems;
      !problems.empty()) {
    return fail("{}", problems[0]);
  }
  auto gateway = std::make_unique<Gateway>(settings, foreman, log);
  gateway->programs_ = TRIPOD_TRY(jobs::stage_versions(sibling_program(""), {}));
  gateway->read_keys();
  TRIPOD_TRY(gateway->reload());
  // Its own ZeroMQ thread, so that encrypting samples delays no local message.
  const auto context = TRIPOD_TRY(bus::make_context(settings.data_dir()));
  gateway->socket_ = TRIPOD_TRY(bus::Socket::listen(context, cluster.listen(), keys,
                                                    std::bind_front(&Gateway::admits, &*gateway)));
  log.info("nodes may join at {}; keys allowed: {}", gateway->socket_->address(),
           gateway->allowed_.size());
  return gateway;
}

Result<> Gateway::reload() {
  *joined_.mutable_joined() = TRIPOD_TRY(read_joined(settings_));
  while (!nodes_.empty()) drop(nodes_.begin()->first, "must read the changed overrides");
  return {};
}

void Gateway::read_keys() {
  const bus::PublicKeys keys = bus::read_public_keys(settings_.cluster().allowed_keys());
  for (const std::string& problem : keys.problems) warn_once("bad_key_list", problem);
  allowed_.clear();
  for (const auto& [key, name] : keys.names) allowed_[hex(as_bytes(key))] = name;
}

void Gateway::warn_once(std::string_view event, const std::string& text) {
  if (warned_.size() < kMaxWarnings && warned_.insert(text).second)
    log_.event(event).warn("{}", text);
}

bool Gateway::admits(const std::string& key, const std::string& address) {
  const std::string digits = hex(as_bytes(key));
  if (allowed_.contains(digits)) return true;
  ++keys_refused_;
  warn_once("key_refused", fmt::format("refused {}, whose key {} is not allowed", address, digits));
  return false;
}

void Gateway::listen() {
  courier_.finish();
  for (int turn = 0; turn < bus::kTurn; ++turn) {
    pb::FromNode message;
    const std::optional<bus::Peer> peer = socket_->receive(message);
    if (!peer) break;
    const auto node = nodes_.find(*peer);
    if (node != nodes_.end() && node->second.key != socket_->sender_key()) {
      drop(*peer, "has lost its connection");
    } else if (node != nodes_.end()) {
      take(*peer, node->second, std::move(message));
    } else if (message.has_join()) {
      welcome(*peer, message.join());
    } else {
      turn_away(*peer, "is no longer a member");
    }
  }
}

void Gateway::welcome(const bus::Peer& peer, const pb::Join& join) {
  const auto allowed = allowed_.find(socket_->sender_key());
  if (allowed == allowed_.end()) return turn_away(peer, "has a key that is no longer allowed");
  const std::string host = shorten(printable(join.host()), kMaxHostBytes);
  const std::string name = allowed->second.empty() ? host : allowed->second + "@" + host;
  std::string problem;
  if (join.version() != bus::version()) {
    problem = fmt::format("is version {} and tripodd is {}",
                          shorten(printable(join.version()), kMaxHostBytes), bus::version());
  } else if (join.programs().SerializeAsString() != programs_.SerializeAsString()) {
    // Reports name the versions of tripodd's own programs.
    problem = "has another build than tripodd";
  }
  if (!problem.empty()) {
    problem += "; install the same package on both";
    warn_once("node_refused", fmt::format("refused the node {}, which {}", name, problem));
    return turn_away(peer, problem);
  }
  nodes_[peer] = {.name = name, .key = allowed->first, .join = join, .heard = Clock::now()};
  log_.event("node_joined", {{"node", name}}).info("the node {} has joined", name);
  socket_->send(joined_, peer);
}

void Gateway::take(const bus::Peer& peer, Node& node, pb::FromNode message) {
  node.heard = Clock::now();
  const auto reply = [this, peer](const pb::ToNode& answer) {
    if (nodes_.contains(peer)) socket_->send(answer, peer);
  };
  const auto permit_for = [&](const pb::Piece& piece) -> const Courier::Permit* {
    const auto lease = node.leases.find(piece.lease());
    return lease == node.leases.end() ? nullptr : &lease->second;
  };
  switch (message.content_case()) {
    case pb::FromNode::kReady:
      admit(peer, node, message.worker(), known_program(message.ready()));
      break;
    case pb::FromNode::kMessage:
      relay(node, message.worker(), std::move(*message.mutable_message()));
      break;
    case pb::FromNode::kEnded:
      log_.event("program_ended", {{"node", node.name}})
          .warn("on {}, {}", node.name, message.ended());
      lose_worker(node, message.worker(), fmt::format("on {}, {}", node.name, message.ended()));
      break;
    case pb::FromNode::kFetch:
      courier_.fetch(message.fetch(),
                     std::ranges::count(std::views::values(node.leases), message.fetch().sha256(),
                                        &Courier::Permit::sha256) != 0,
                     reply);
      break;
    case pb::FromNode::kStore:
      courier_.store(message.store(), permit_for(message.store()), reply);
      break;
    case pb::FromNode::kLeaving:
      node.leaving = true;
      for (const std::uint64_t id : std::views::values(node.workers)) foreman_.retire(id);
      break;
    default:
      break;
  }
  if (node.leaving && node.leases.empty()) drop(peer, "has left");
}

void Gateway::admit(const bus::Peer& peer, Node& node, std::uint64_t number,
                    std::string_view program) {
  if (program.empty() || node.leaving || node.workers.contains(number)) return;
  const auto send = [this, peer, &node, number](pb::ToWorker work) {
    if (work.has_task() || work.has_question()) {
      node.leases[work.id()] = Courier::permit(work, number);
    }
    pb::ToNode message;
    message.set_worker(number);
    *message.mutable_message() = std::move(work);
    return socket_->send(message, peer);
  };
  const auto stop = [this, peer, &node, number, program](const std::string& why) {
    pb::ToNode message;
    message.set_worker(number);
    message.set_stop(why);
    socket_->send(message, peer);
    lose_worker(node, number, fmt::format("on {}, {} {}", node.name, program, why));
  };
  node.workers[number] = ++last_id_;
  foreman_.admit({.id = last_id_,
                  .program = program,
                  .slots = std::clamp(node.join.slots(), 1U, kMaxSlots),
                  .node = node.name.empty() ? "a node" : node.name,
                  .model_url = node.join.model_url(),
                  .has_key = node.join.has_key(),
                  .send = send,
                  .stop = stop});
}

void Gateway::relay(Node& node, std::uint64_t number, pb::FromWorker message) {
  const auto worker = node.workers.find(number);
  if (worker == node.workers.end()) return;
  if (!message.has_call()) node.leases.erase(message.id());
  if (!courier_.has_members(message.result().unpacked())) {
    message.mutable_result()->mutable_failure()->set_message(
        fmt::format("the node {} did not deliver all that it unpacked", node.name));
  }
  foreman_.hear(worker->second, std::move(message));
}

void Gateway::lose_worker(Node& node, std::uint64_t number, const std::string& why) {
  std::erase_if(node.leases, [&](const auto& lease) { return lease.second.worker == number; });
  if (const auto lost = node.workers.extract(number)) foreman_.dismiss(lost.mapped(), why);
}

void Gateway::turn_away(const bus::Peer& peer, const std::string& why) {
  pb::ToNode message;
  message.set_dismissed(why);
  socket_->send(message, peer);
}

void Gateway::drop(const bus::Peer& peer, const std::string& why) {
  turn_away(peer, why);
  const auto dropped = nodes_.extract(peer);
  const Node& node = dropped.mapped();
  const std::string text = fmt::format("the node {} {}", node.name, why);
  const Log log = log_.event("node_gone", {{"node", node.name}});
  node.leaving&& node.leases.empty() ? log.info("{}", text) : log.warn("{}", text);
  for (const std::uint64_t id : std::views::values(node.workers)) foreman_.dismiss(id, text);
}

void Gateway::tick(bool expire) {
  read_keys();
  const std::chrono::seconds lease(settings_.daemon().lease_seconds());
  for (auto at = nodes_.begin(); at != nodes_.end();) {
    const auto& [peer, node] = *at++;
    if (!allowed_.contains(node.key)) {
      drop(peer, "has a key that is no longer allowed");
    } else if (!socket_->send(pb::ToNode(), peer)) {
      drop(peer, "has lost its connection");
    } else if (expire && Clock::now() - node.heard > lease) {
      drop(peer, fmt::format("was silent for {} s", lease.count()));
    }
  }
}

void Gateway::describe(pb::QueueState& state) const {
  state.set_listen(socket_->address());
  for (const Node& node : std::views::values(nodes_)) state.add_nodes(node.name);
  std::ranges::sort(*state.mutable_nodes());
  state.set_keys_refused(keys_refused_);
}

}  // namespace tripod::coordinator
