id: dropper/disguised-payload
title: Loads or installs code that it carries in disguise
summary: >-
  An asset that is encrypted or named as something else, or code kept in a string, reaches a class
  loader or the installer.
severity: suspicious
behaviour: Tricky Behavior
category: trojan
attack: [T1406]
benign_uses: Commercial packers, and ad SDKs.
match:
  any:
    - all:
        - flow: {from: asset.read, to: [code.load, package.install]}
        - any:
            - uses: {capability: crypto.cipher}
            - flow: {from: asset.read, to: [code.load, package.install], via: ' \^=? |Base64'}
            - uses:
                capability: asset.read
                arguments: {position: 0, matches: '(?i)\.(bin|dat|db|enc|png|jpe?g|gif|mp3|ogg|ttf|otf|json|txt)$'}
      same: class
    - all:
        - uses: {capability: data.decode, arguments: {position: 0, matches: '^(ZGV4C|UEsDB)'}}  # A DEX or a ZIP.
        - uses: {capability: [code.load, package.install]}
      same: entry
  where: {library: false}
tests: {matches: [disguised-asset], near_misses: [disguised-asset-twin, memory-loader-twin]}
