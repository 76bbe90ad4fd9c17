id: spy/files
title: Uploads the user's files unasked
summary: Photos, documents or browser history travel to the network with no action by the user.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
attack: [T1533]
benign_uses: Cloud backup of photos.
match:
  any:
    - flow: {from: [media.read, browser.read], to: network.send}
    # An app may keep files of its own in shared storage, but it knows their names.
    - all:
        - flow:
            from: storage.shared
            to: network.send
            via: &read 'InputStream\(|FileReader|Scanner|RandomAccess|Files\.(read|copy|lines)'
            avoiding: &address 'openConnection\(\);$'  # A file of settings may name the server.
        - uses: {capability: file.list}
      same: method
    - flow: {from: storage.shared, to: network.send, via: [*read, '(?i)DCIM|Pictures|Documents|Screenshots|Recordings|WhatsApp|Telegram'], avoiding: *address}
    - all:
        - flow: {from: storage.shared, to: network.send, via: *read, avoiding: *address}
        - flow: {from: storage.shared, to: network.send, via: '\.list(Files)?\(|Files\.(walk|list)'}
    - all:
        - flow: {from: storage.shared, to: network.send, via: *read, avoiding: *address}
        - uses: {capability: file.watch}
      same: class
  where: {user_action: false}
tests: {matches: [photos-upload, gallery-upload], near_misses: [photos-upload-twin, gallery-upload-twin]}
