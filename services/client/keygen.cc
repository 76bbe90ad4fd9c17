// `tripod keygen`.
#include "bus/keys.h"
#include "client/commands.h"
#include "client/session.h"
#include "proto/queue.pb.h"

namespace tripod::client {

Action keygen_command(Options& options) {
  auto& base = options.keep<std::string>();
  options.text("PATH", base, "", "Makes PATH.key, which is secret, and PATH.pub").required();
  return [&](Session& session) -> Result<> {
    pb::NewKey key;
    key.set_public_key(TRIPOD_TRY(bus::make_key_files(base)));
    session.output().record(key, key.public_key() + "\n");
    Output::note(fmt::format("made {0}.key, which must stay secret, and {0}.pub", base));
    return {};
  };
}

}  // namespace tripod::client
