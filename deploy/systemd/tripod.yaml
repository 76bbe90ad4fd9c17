# The settings of Tripod's services; `man tripod` lists every key. Restart them after a change.
#
# Everyone can read this file. Put secrets in secrets.env beside it, as lines such as
# TRIPOD_MODEL_KEY=... and TRIPOD_WEBHOOK_SECRET=...

data_dir: /var/lib/tripod/data
spool: /var/spool/tripod/drop
