id: stealth/encoded-strings
title: Hides the text that it uses
summary: A name, command, address or other text is decoded just before use.
severity: info
attack: [T1406]
benign_uses: Commercial obfuscators.
match:
  uses: {capability: text.hidden}
  where: {library: false}
tests: {matches: [reflective-loader], near_misses: [reflective-loader-twin]}
