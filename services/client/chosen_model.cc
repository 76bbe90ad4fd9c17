#include "client/chosen_model.h"

namespace tripod::client {

Result<pb::ModelSettings> chosen_model(Session& session, bool rules_only) {
  pb::ModelSettings model = session.settings().model();
  if (model.url().empty() && !rules_only) {
    const pb::Welcome& daemon = TRIPOD_TRY(session.connection())->daemon();
    if (!daemon.automatic()) model = daemon.settings().model();
  }
  model.clear_key();
  return model;
}

}  // namespace tripod::client
