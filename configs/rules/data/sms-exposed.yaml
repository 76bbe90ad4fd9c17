id: data/sms-exposed
title: Hands SMS messages to any local caller
summary: An exported component reads SMS and passes them to whichever app asked.
severity: info
benign_uses: Test helpers.
match:
  flow: {from: sms.read, to: ipc.send}
  where: {exported: true, entry: [receiver, service, provider]}
tests: {matches: [capable], near_misses: [sms_reader]}
