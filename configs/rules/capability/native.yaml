id: capability/native
title: Loads a native library
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1575]
match:
  uses: {capability: code.native}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
