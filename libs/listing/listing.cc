#include "listing/listing.h"

#include "listing/styles.h"

namespace tripod::listing {
namespace {

Result<pb::MethodCode> list_code(const program::Program& program, program::MethodId method,
                                 const Decoded& decoded) {
  const auto body = program.body(method);
  if (!body) return tl::unexpected(Error{std::string(program.problem(method))});
  const program::ControlFlow flow = TRIPOD_TRY(program::ControlFlow::build(*body));
  for (const Style style : {Style::kNested, Style::kFlat}) {
    auto printed = list_in_style(program, method, flow, style, decoded);
    if (printed) return std::move(printed->code);
  }
  return TRIPOD_TRY(list_in_style(program, method, flow, Style::kPlain, decoded)).code;
}

}  // namespace

Result<Printed> list_in_style(const program::Program& program, program::MethodId method,
                              const program::ControlFlow& flow, Style style,
                              const Decoded& decoded) {
  const bool plain = style == Style::kPlain;
  Routine routine{program, method, *program.body(method), flow};
  read_terms(routine);
  find_variables(routine, plain);
  const bool locks_balance = match_locks(routine);
  infer_types(routine);
  const Graph graph = fold(routine, plain);
  const bool nests = style == Style::kNested &&
                     (graph.nodes.size() > 1 || graph.nodes[0].exit != Node::Exit::kStop ||
                      is_try(graph.nodes[0].guard));
  const auto outline = nests ? nested_outline(routine, graph) : flat_outline(routine, graph);
  if (!outline) return fail("the code nests too deeply");
  Printed printed = print(routine, graph, *outline, decoded);
  TRIPOD_TRY(check(flow, locks_balance, printed));
  return printed;
}

pb::MethodCode list_method(const program::Program& program, program::MethodId method,
                           const Decoded& decoded) {
  auto listed = list_code(program, method, decoded);
  pb::MethodCode out;
  if (listed) {
    out = *std::move(listed);
  } else {
    out.set_declaration(bare_declaration(program, method));
    out.set_problem(listed.error().message);
  }
  out.set_method(program.method_name(method));
  return out;
}

}  // namespace tripod::listing
