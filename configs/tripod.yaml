# Tripod's built-in settings. To change some, put just those keys in ~/.config/tripod/tripod.yaml.
# docs/configuration.md explains where else settings come from.

# Holds the store, the samples and the daemon's sockets. By default ~/.local/share/tripod.
data_dir:

# A directory that tripodd watches for samples and feed archives. By default none.
spool:

# A directory laid out like configs/, whose files replace or add to the built-in ones.
overrides:

model:
  # An OpenAI-compatible base, such as http://127.0.0.1:8080/v1. Without one, Tripod runs on its
  # rules and never uses the network.
  url:
  name:
  # Sent only to the url that it was set beside. TRIPOD_MODEL_KEY keeps it out of the file.
  key:
  timeout_seconds: 600 # For one request.
  context_tokens: 16384
  max_reply_tokens: 2048
  threads: 5 # Leads in one wave, and tasks that each model worker runs at once.
  max_leads: 32 # Leads read for one sample, at most.
  min_lead_score: 20 # A lead that ranks lower is listed, and not read.
  max_turns: 6 # Explorer replies before it must conclude.
  max_revisions: 2 # Times that a Reviewer may send one claim back.
  sample_tokens: 130000 # The most that one sample may use.
  profile: standard # deep adds the gauntlet, and paper has Malaika's ranking and stop rule.
  without: [] # Ablations: any of domain, semantics, knowledge and reviewer.
  # An OpenAI-compatible base that serves /embeddings. It adds dense vectors to the search for
  # techniques, and gets the key only if it is the same as url.
  embeddings_url:
  embeddings_name:
  hide_indicators: false # For experiments: see docs/figures.md.
  # The kind of server: detect, llama_server, openai, vllm, ollama, deepseek, openrouter or generic.
  backend: detect
  reasoning_effort: # Such as none, low or high. See docs/models.md.
  parallel_requests: 8 # To one backend, from all workers together.
  daily_tokens: 10000000 # In one day (UTC). Past it, jobs finish on the rules until `tripod retry`.
  # Of a million tokens. With the first two, reports state their cost.
  prompt_price:
  completion_price:
  cached_prompt_price:
  fresh: false # As --fresh.
  replay: false # As --replay.

# Workers on other hosts: see docs/operations.md.
cluster:
  listen: # Where tripodd accepts nodes, such as 0.0.0.0:7447. By default nowhere.
  join: # Where tripod-node finds tripodd, as HOST:PORT.
  key_file: # This host's secret key, from 'tripod keygen'.
  allowed_keys: # For tripodd: a file of the nodes' public keys, or a directory of *.pub files.
  coordinator_key: # For tripod-node: the file of tripodd's public key.
  # The workers that this host runs, or [none].
  stages: [extractor, ranker, explorer, reviewer, summarizer]
  send_model_keys: false # Whether a model's key may travel to nodes, with the tasks that need it.

# The llama-server that tripodd runs when model.url is "local", as it is after `tripod model pull`.
local_model:
  directory: # Holds the GGUF files. By default models/ in data_dir.
  server: llama-server # Looked for in PATH, unless it is a path.
  arguments: [] # More of its options, such as [--threads, "8"], but not its address.
  slots: 1 # Requests that it serves at once. Each takes memory for model.context_tokens.
  start_seconds: 600 # To load the model.
  idle_seconds: 600 # It is stopped after this long with no request.

extractor:
  memory_mib: 8192 # For the confined process that reads one sample.
  timeout_seconds: 300
  loaded_samples: 4 # Kept in memory to answer a model's questions.
  tools: [] # More disassemblers for the deep profile: see docs/models.md.

feeds:
  # Tried in order on an encrypted archive.
  passwords: [infected]

daemon:
  parallel_samples: 0 # Samples read at once. 0 is one for each core, up to 8.
  max_attempts: 5 # For a task whose worker dies or fails unexpectedly.
  lease_seconds: 30 # A worker that is silent for this long is replaced.
  task_seconds: 7200 # So is one that spends this long on a task.
  drain_seconds: 20 # How long tasks under way may take to finish after SIGTERM.
  backend_wait_seconds: 10 # How long a scan waits for a backend that is down.
  outage_seconds: 86400 # How long queued jobs do, before they start to fail.
  by_hand_only: false # If true, a client that finds no tripodd fails, and starts none.
  spool_settle_seconds: 1 # How long a spool file must stay unchanged before it is taken.
  spool_grace_seconds: 60 # The same, for a file that looks unfinished.

log:
  format: text # Or json: one object a line.
  level: info # Or warning.

# Served by a tripodd that was started by hand or by a service manager. See docs/security.md.
web:
  listen: # A loopback address for the web page, such as 127.0.0.1:8470. By default none.
  token: # By default a random one, kept in the data directory. Or set TRIPOD_WEB_TOKEN.
  hosts: [] # Names that a reverse proxy serves the page under.
  metrics_listen: # Any address, such as 0.0.0.0:9470, for /metrics, /healthz and /readyz alone.
  metrics_token: # If set, /metrics at that address wants it.

webhook:
  url: # Gets a signed POST for each alert and each changed label. By default none.
  secret: # whsec_ and 24 to 64 bytes in base64. TRIPOD_WEBHOOK_SECRET keeps it out of the file.
  old_secret: # Signs too, while receivers change over.
  timeout_seconds: 15
  retry_seconds: 5 # The pause after a failure. It doubles, up to 128 times this.

# Days to keep each kind of thing. 0 is for ever. docs/operations.md says what is never deleted.
retention:
  samples_days: 0 # The files themselves, since they last arrived.
  transcripts_days: 0 # Recorded model calls.
  reports_days: 0 # Reports, sightings and jobs, since the sample was last seen.
  # No sample is taken once less than this is free. 0 is 2% of the disk, up to 1024.
  reserve_mib: 0
