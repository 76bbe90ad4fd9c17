// tripod-extractor-child: the confined process that parses one sample. It leaves native code to
// tripod-extractor-native, whose libraries would slow its start.
#include <algorithm>
#include <array>

#include "base/notes.h"
#include "extractor/answers.h"
#include "extractor/contract.h"
#include "extractor/serve.h"

namespace tripod::extractor {
namespace {

// In an app, these look at Java or at the container alone.
bool may_concern_libraries(const pb::Query& query) {
  constexpr std::array kOthers = {pb::Query::manifest, pb::Query::index,   pb::Query::code,
                                  pb::Query::strings,  pb::Query::classes, pb::Query::class_info,
                                  pb::Query::files,    pb::Query::file};
  return std::ranges::count(kOthers, query.kind()) == 0 ||
         query.subject().find('!') != std::string::npos;
}

bool holds_library(const pb::Bundle& bundle) {
  return std::ranges::count(bundle.files(), "elf", &pb::FileEntry::type) > 0;
}

pb::ChildReply answer_unless_native(extract::Session& session, const pb::ChildRequest& request) {
  pb::ChildReply declined;
  declined.set_needs_native(true);
  const bool is_thorough =
      request.has_query() ? may_concern_libraries(request.query()) : !request.has_identify();
  if (is_thorough && session.has_native_code(request.query().origin())) return declined;
  pb::ChildReply reply = answer(session, request);
  // What is rare is found out only now: a sample that is no app, and libraries in an embedded one.
  const bool is_refused = !reply.answer().error().empty() && session.has_native_code();
  if (is_refused || std::ranges::any_of(reply.extraction().bundle().children(), holds_library))
    return declined;
  return reply;
}

pb::ChildReply answer_without_native(extract::Session& session, const pb::ChildRequest& request,
                                     const std::string& failure) {
  pb::ChildReply reply = answer(session, request);
  if (!reply.extraction().has_bundle()) return reply;
  Notes notes;
  notes.major_gap("unread-binary", "native libraries", "while reading them, " + failure);
  *reply.mutable_extraction()->mutable_bundle()->add_gaps() = notes.gaps()[0];
  return reply;
}

Result<Handler> load_sample(const pb::ChildSetup& setup) {
  auto session =
      std::make_shared<extract::Session>(TRIPOD_TRY(Buffer::map(kSampleFd)), setup.catalogue());
  return [session, failure = setup.native_failure()](const pb::ChildRequest& request,
                                                     const Reply& send) {
    send(failure.empty() ? answer_unless_native(*session, request)
                         : answer_without_native(*session, request, failure));
  };
}

}  // namespace
}  // namespace tripod::extractor

int main(int argc, char** argv) {
  tripod::extractor::serve(argc, argv, tripod::extractor::load_sample);
}
