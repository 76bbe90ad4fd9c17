id: ransom/wiper
title: Deletes the user's files unasked
summary: >-
  The app walks shared storage or the media store and deletes what it finds, with no action by the
  user.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1630.002, T1662]
benign_uses: Anti-theft apps, and apps that clear a cache there.
match:
  any:
    - all:
        - flow: {from: storage.shared, to: file.delete}
        - uses: {capability: file.list}
        - any:
            # An app may clear a folder of its own there, but it names that folder.
            - flow: {from: storage.shared, to: file.delete, avoiding: &named 'File\(.*, ["\w]|"/[^s]|append\(| \+ '}
            - flow: {from: storage.shared, to: file.delete, via: '(?i)DCIM|Pictures|Documents', avoiding: 'Stream\(|File\(.*, "[^DP]'}
            - flow: {from: remote, to: file.delete, or_implicit: true}
              where: {background: true, within: 6}
        - not: {flow: {from: storage.shared, to: crypto.cipher}}
      same: method
    - all:
        - flow: {from: storage.shared, to: file.replace, sink_api: 'Stream|Writer', via: '\.list', avoiding: *named}
        - not: {flow: {from: storage.shared, to: [file.write, crypto.cipher]}}
    - all:
        - uses: {capability: storage.erase}
        - uses: {capability: command.exec}
      same: entry
    - flow: {from: media.read, to: [file.delete, content.delete]}
      where: {background: true}
    - uses: {capability: content.delete, arguments: {position: 0, matches: 'MediaStore|^content://media/'}}
      where: {background: true}
  where: {user_action: false}
tests: {matches: [storage-wiper], near_misses: [storage-wiper-twin]}
