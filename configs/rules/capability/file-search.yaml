id: capability/file-search
title: Searches shared storage
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1420]
match:
  all:
    - uses: {capability: file.list}
    - uses: {capability: storage.shared}
  same: entry
  where: {library: false, user_action: false}
tests: {matches: [photos-upload], near_misses: [photos-upload-twin]}
