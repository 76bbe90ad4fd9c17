#include "coordinator/webhook.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "bus/launch.h"
#include "jobs/allowances.h"
#include "store/timestamp.h"
#include "webhook/signer.h"

namespace tripod::coordinator {
namespace {

// One record, under the empty key.
constexpr store::Table<pb::Outbox> kOutbox{'W'};
// By letter_key().
constexpr store::Table<pb::Letter> kLetters{'W'};

constexpr const char* kSender = "tripod-webhook";
constexpr std::size_t kPageLetters = 64;
constexpr std::chrono::minutes kRest(1);
constexpr int kFindingsTold = 10;
constexpr std::size_t kTextBytes = 500;

std::string letter_key(std::uint64_t serial) { return store::numbered("", serial); }

Result<std::vector<store::Row<pb::Letter>>> letters_after(const store::Store& store,
                                                          std::uint64_t serial, std::size_t limit) {
  return store.scan(kLetters, {.prefix = "/", .after = letter_key(serial), .limit = limit});
}

Result<std::uint64_t> add_letter(store::Batch& batch, pb::WebhookEvent event) {
  pb::Outbox outbox = TRIPOD_TRY(batch.get(kOutbox, ""));
  outbox.set_serial(outbox.serial() + 1);
  outbox.set_waiting(outbox.waiting() + 1);
  event.set_timestamp(store::timestamp());
  pb::Letter letter;
  letter.set_serial(outbox.serial());
  *letter.mutable_event() = std::move(event);
  letter.set_id("msg_" + sha256(as_bytes(letter.SerializeAsString())).substr(0, 32));
  batch.put(kLetters, letter_key(letter.serial()), letter);
  batch.put(kOutbox, "", outbox);
  return letter.serial();
}

// Whether it was there.
Result<bool> erase_letter(store::Batch& batch, std::uint64_t serial) {
  if (TRIPOD_TRY(batch.get(kLetters, letter_key(serial))).serial() == 0) return false;
  pb::Outbox outbox = TRIPOD_TRY(batch.get(kOutbox, ""));
  outbox.set_waiting(outbox.waiting() - 1);
  batch.erase(kLetters, letter_key(serial));
  batch.put(kOutbox, "", outbox);
  return true;
}

bool alerts(pb::Verdict::Label label) { return label >= pb::Verdict::suspicious; }

std::optional<pb::WebhookEvent> event_for(pb::Verdict::Label before, const pb::Report& report,
                                          const store::ReportChange& change) {
  const pb::Verdict& verdict = report.verdict();
  const bool is_first = before == pb::Verdict::no_label;
  if (before == verdict.label() || (is_first && !alerts(verdict.label()))) return std::nullopt;
  pb::WebhookEvent event;
  event.set_type(alerts(verdict.label()) && !alerts(before) ? "sample.alert"
                                                            : "sample.label_changed");
  pb::WebhookEvent::Data& data = *event.mutable_data();
  data.set_sha256(report.sample().sha256());
  data.set_name(shorten(change.name, kTextBytes));
  data.set_package(shorten(report.app().package(), kTextBytes));
  data.set_app_label(shorten(report.app().label(), kTextBytes));
  data.set_label(verdict.label());
  data.set_previous_label(before);
  data.set_category(verdict.category());
  data.set_reason(shorten(verdict.reason(), kTextBytes));
  data.set_analysis(report.analysis());
  data.set_revision(report.revision());
  data.set_by_analyst(change.cause == store::ReportChange::Cause::kAnalyst);
  for (const pb::Finding& finding : report.findings()) {
    if (finding.severity() > pb::Finding::info && data.findings_size() < kFindingsTold) {
      data.add_findings(shorten(finding.title(), kTextBytes));
    }
  }
  for (const pb::Technique& technique : report.techniques()) data.add_techniques(technique.id());
  return event;
}

// By the labels that readers see, so that a false alarm which has been silenced wakes nobody.
Result<std::optional<pb::WebhookEvent>> event_for(const store::Store& store,
                                                  const store::ReportChange& change) {
  const auto allowances = TRIPOD_TRY(jobs::Allowances::load(store));
  if (!allowances.name(change.report.app().package())) {
    return event_for(change.before.label(), change.report, change);
  }
  // The batch is not committed yet, so the store has the report from before.
  pb::Listing earlier = TRIPOD_TRY(store.get(store::kListings, change.report.sample().sha256()));
  TRIPOD_TRY(allowances.present(store, earlier));
  pb::Report report = change.report;
  allowances.present(report);
  return event_for(earlier.verdict().label(), report, change);
}

}  // namespace

Result<std::shared_ptr<Webhook>> Webhook::open(const Office& office) {
  auto hook = std::make_shared<Webhook>(office);
  TRIPOD_TRY(hook->start());
  if (hook->in_use_) {
    office.store.watch_reports([hook](store::Batch& batch, const store::ReportChange& change) {
      const bool is_news = change.cause != store::ReportChange::Cause::kImport;
      return is_news ? hook->notice(batch, change) : Result<>();
    });
  }
  office.clients.serve<pb::Delivery>([hook](const auto& news) { return hook->settle(news); });
  office.clients.serve_later<pb::WebhookRequest, pb::WebhookStatus>(
      [hook](const auto& request, const Respond& respond) { hook->answer(request, respond); });
  return hook;
}

Result<> Webhook::start() {
  const bool is_set = !office_.settings.webhook().url().empty();
  if (is_set) {
    figures_.set_receiver(TRIPOD_TRY(webhook::Signer::from(office_.settings.webhook())).receiver());
    signals_ = UniqueFd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!signals_) return fail_errno("eventfd");
  }
  pb::Outbox outbox = TRIPOD_TRY(office_.store.get(kOutbox, ""));
  if (!office_.automatic && outbox.in_use() != is_set) {
    outbox.set_in_use(is_set);
    store::Batch batch(office_.store);
    batch.put(kOutbox, "", outbox);
    // A daemon must start on a full disk too.
    const Result<> noted = batch.commit(store::Sync::kProcess);
    if (!noted) office_.log.warn("webhook: {}", noted.error().message);
  }
  in_use_ = is_set || outbox.in_use();
  if (is_set && !office_.automatic) {
    office_.companions.keep(kSender, [this] { return launch_sender(); });
  }
  if (outbox.waiting() != 0) signal(pb::WebhookStart::news);
  return {};
}

Result<pid_t> Webhook::launch_sender() const {
  pb::WebhookStart start;
  *start.mutable_settings() = bus::without_secrets(office_.settings);
  *start.mutable_settings()->mutable_webhook() = office_.settings.webhook();
  start.set_daemon_pid(getpid());
  start.set_stays(!office_.automatic);
  return bus::launch(kSender, start, {STDERR_FILENO, STDERR_FILENO, signals_.get()});
}

// The sender's call comes through the loop, and so after the batch has been committed.
void Webhook::signal(pb::WebhookStart::Signal signal) {
  if (!signals_) return;
  if (!office_.automatic) {
    eventfd_write(signals_.get(), signal);
  } else if (signal == pb::WebhookStart::hurry || Clock::now() >= resting_until_) {
    office_.companions.run(kSender, [this] { return launch_sender(); });
  }
}

Result<> Webhook::notice(store::Batch& batch, const store::ReportChange& change) {
  std::optional<pb::WebhookEvent> event = TRIPOD_TRY(event_for(office_.store, change));
  if (!event) return {};
  TRIPOD_TRY(add_letter(batch, *std::move(event)));
  signal(pb::WebhookStart::news);
  return {};
}

Result<pb::Letters> Webhook::settle(const pb::Delivery& delivery) {
  store::Batch batch(office_.store);
  std::vector<Respond> delivered_tests;
  for (const std::uint64_t serial : delivery.accepted()) {
    if (TRIPOD_TRY(erase_letter(batch, serial))) figures_.set_delivered(figures_.delivered() + 1);
    if (auto test = tests_.extract(serial)) delivered_tests.push_back(std::move(test.mapped()));
  }
  if (delivery.failed() != 0) {
    figures_.set_failures(figures_.failures() + 1);
    figures_.set_failure(delivery.failure());
    resting_until_ = Clock::now() + kRest;
    for (const auto& [serial, respond] : std::exchange(tests_, {})) {
      respond(fail("{} refuses or is down: {}", figures_.receiver(), delivery.failure()));
      TRIPOD_TRY(erase_letter(batch, serial));
    }
  }
  const Result<> stored = batch.commit(store::Sync::kProcess);
  // On a full disk the sender goes on from its own place, and a later one sends these again.
  if (!stored) office_.log.warn("webhook: {}", stored.error().message);
  for (const Respond& respond : delivered_tests) respond(status());
  pb::Letters next;
  for (auto& row : TRIPOD_TRY(letters_after(office_.store, delivery.after(), kPageLetters))) {
    *next.add_letters() = std::move(row.record);
  }
  return next;
}

void Webhook::answer(const pb::WebhookRequest& request, const Respond& respond) {
  if (request.action() != pb::WebhookRequest::test) {
    const Result<> done = request.action() == pb::WebhookRequest::clear ? clear() : Result<>();
    return respond(done.and_then([&] { return status(); }));
  }
  const Result<std::uint64_t> serial = post_test();
  if (!serial) return respond(tl::unexpected(serial.error()));
  tests_.emplace(*serial, respond);
  signal(pb::WebhookStart::hurry);
}

Result<std::uint64_t> Webhook::post_test() {
  if (!signals_) return fail("tripodd has no webhook; set webhook.url and its secret, and restart");
  pb::WebhookEvent event;
  event.set_type("webhook.test");
  store::Batch batch(office_.store);
  const std::uint64_t serial = TRIPOD_TRY(add_letter(batch, event));
  TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  return serial;
}

Result<> Webhook::clear() {
  for (const auto& [serial, respond] : std::exchange(tests_, {})) {
    respond(fail("the outbox was cleared"));
  }
  constexpr std::size_t kAtOnce = 4096;
  for (std::uint64_t after = 0;;) {
    const auto rows = TRIPOD_TRY(letters_after(office_.store, after, kAtOnce));
    if (rows.empty()) return {};
    store::Batch batch(office_.store);
    for (const auto& row : rows) TRIPOD_TRY(erase_letter(batch, after = row.record.serial()));
    TRIPOD_TRY(batch.commit(store::Sync::kProcess));
  }
}

Result<pb::WebhookStatus> Webhook::status() const {
  pb::WebhookStatus status = figures_;
  status.set_waiting(TRIPOD_TRY(office_.store.get(kOutbox, "")).waiting());
  if (status.waiting() == 0) {
    status.clear_failure();
    return status;
  }
  for (const auto& row : TRIPOD_TRY(letters_after(office_.store, 0, 1))) {
    status.set_oldest(row.record.event().timestamp());
  }
  return status;
}

}  // namespace tripod::coordinator
