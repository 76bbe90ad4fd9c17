id: data/exfiltration
title: Sends what it collects to a server
summary: Private data reaches the network with no action by the user.
severity: info
attack: [T1646]
benign_uses: Sync, maps and weather.
match:
  any:
    - rule: [spy/files, spy/cookies]
    - flow:
        from: [private, nfc.read]
        to: network.send
      where: {user_action: false}
tests: {matches: [sms-observer], near_misses: [sms-observer-twin]}
