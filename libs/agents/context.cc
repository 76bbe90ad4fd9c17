#include "agents/context.h"

namespace tripod::agents {

Result<std::shared_ptr<const Resources>> Resources::load(const std::filesystem::path& overrides,
                                                         const std::filesystem::path& data_dir,
                                                         bool with_playbooks) {
  auto resources = std::make_shared<Resources>();
  resources->prompts = TRIPOD_TRY(Prompts::load(overrides));
  resources->techniques = TRIPOD_TRY(knowledge::Techniques::load(overrides, data_dir));
  if (with_playbooks) {
    resources->playbooks = TRIPOD_TRY(knowledge::Playbooks::load(overrides, data_dir));
  }
  return resources;
}

Handler task_handler(std::shared_ptr<const Resources> resources, Work work) {
  return [resources = std::move(resources), work = std::move(work)](
             const pb::Task& task, const verdict::Ask& ask, llm::Chat chat) {
    llm::Model model(task.model(), std::move(chat), task.allowance());
    pb::TaskResult result;
    if (const Result<> done = work({*resources, model, ask}, task, result); !done) {
      pb::Failure& failure = *result.mutable_failure();
      failure.set_cause(model.backend_failed() ? pb::Failure::backend : pb::Failure::internal);
      failure.set_message(done.error().message);
    }
    result.set_spent(model.spent());
    return result;
  };
}

std::string author(std::string_view role, const Context& context) {
  const std::string& name = context.model.settings().name();
  return fmt::format("{}:{}", role, name.empty() ? "default" : name);
}

std::string unusable(const llm::Reply& reply) {
  return fmt::format("No usable reply: {}.", reply.text);
}

llm::Schema choice_or_none(std::span<const std::string_view> words) {
  std::vector<std::string> choices(words.begin(), words.end());
  choices.emplace_back(kNone);
  return llm::Schema::choice(std::move(choices));
}

}  // namespace tripod::agents
