id: capability/audio
title: Records audio
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1429]
match:
  uses: {capability: audio.record}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
