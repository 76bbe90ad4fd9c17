id: combined/hidden-ads
title: Shows ads outside the app and hides its icon
summary: The user sees ads and cannot tell which app they come from.
severity: malicious
behaviour: Ads
category: adware
match:
  all:
    - rule: [fraud/out-of-app-ads, fraud/hidden-clicks]
    - rule: stealth/icon-hiding
tests: {matches: [hidden_ads], near_misses: [toll_fraud]}
