id: sms/premium
title: Sends SMS to a short code unasked
summary: >-
  An SMS goes to a fixed short number, which may be charged at a premium, with no action by the
  user.
severity: suspicious
behaviour: Premium Service
category: trojan
attack: [T1582, T1643]
benign_uses: Carriers' own apps.
match:
  uses:
    capability: sms.send
    arguments: {position: 0, matches: '^\d{3,8}$'}
  where: {user_action: false}
tests: {matches: [toll_fraud, premium-table], near_misses: [carrier_tool]}
