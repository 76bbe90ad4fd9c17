#include "web/pages.h"

#include "render/json.h"

namespace tripod::web {

void add_pages(Routes& routes) {
  routes.get("/", [](const Request&, client::Session& session) -> Result<Response> {
    pb::Request request;
    request.set_totals(true);
    return Response{.type = "application/json",
                    .body = render::json(TRIPOD_TRY(session.call(request)).totals())};
  });
}

}  // namespace tripod::web
