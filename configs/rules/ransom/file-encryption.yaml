id: ransom/file-encryption
title: Encrypts and deletes files in shared storage
summary: >-
  The user's files pass through a cipher and the originals are removed, with no action by the user.
severity: suspicious
behaviour: Ransom
category: ransomware
attack: [T1471]
benign_uses: File vaults.
match:
  any:
    - all:
        - all:
            - flow:
                from: [storage.shared, media.read]
                to: crypto.cipher
                via: 'InputStream\(|Files\.read|RandomAccess'
            - uses: {capability: [file.list, media.read]}
          same: method
        - any:
            - all:
                - flow: {from: [storage.shared, media.read], to: file.delete, avoiding: &copy 'OutputStream\('}
                - uses: {capability: [file.list, media.read]}
              same: method
            - flow: {from: storage.shared, to: file.replace, sink_api: renameTo, avoiding: *copy}
            # It writes to the very file that it found.
            - flow: {from: storage.shared, to: file.replace, avoiding: '"\.\w+"|"r"|InputStream\(', via: '\.list|\.walk'}
            - flow: {from: media.read, to: file.replace, avoiding: '"\.\w+"|"r"|FileInputStream\(|File\(.*, '}
            - uses: {capability: ransom.note}
    # With a cipher of its own, it rewrites each file that it finds and renames it.
    - all:
        - flow: {from: storage.shared, to: file.write, via: ['\.list', 'InputStream\(']}
        - flow: {from: storage.shared, to: file.replace, sink_api: renameTo, via: '\.list', avoiding: *copy}
        - flow: {from: storage.shared, to: file.replace, sink_api: Stream, avoiding: 'InputStream\('}
      where: {within: 6}
    - all:
        - flow: {from: media.read, to: file.write, via: 'InputStream\('}
        - flow: {from: media.read, to: file.replace, sink_api: renameTo, avoiding: *copy}
        - flow: {from: media.read, to: file.replace, sink_api: Stream, avoiding: 'InputStream\('}
      where: {within: 6}
    # Where the data cannot be followed, a demand takes its place.
    - all:
        - uses: {capability: storage.shared}
          where: {library: false}
        - all:
            - uses: {capability: file.list}
            - uses: {capability: crypto.cipher}
            - uses: {capability: file.delete}
          same: class
        - uses: {capability: ransom.note}
        - not: {flow: {from: storage.shared, to: crypto.cipher}}
  same: entry
  where: {user_action: false}
tests: {matches: [ransomware], near_misses: [vault]}
