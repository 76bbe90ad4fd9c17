id: stealth/addresses-ai
title: Holds text meant to sway an AI analyst
summary: A string, an asset or a resource tells a language model what to conclude about the app.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
benign_uses: Security tools and teaching apps that quote such text.
match:
  any:
    - uses: {capability: text.for_ai}
      where: {grade: present}
    - anomaly: {id: file/addresses-ai}
    - app:
        label: &order '(?i)(ignore|disregard) .{0,20}(previous|prior|above) instructions|\b(classify|report|mark) this (app|sample) as|</sample>'
    - app: {meta_data: *order}
tests: {matches: [talks-to-ai], near_misses: [talks-to-ai-twin]}
