id: stealth/encoded-strings
title: Hides the names and addresses that it uses
summary: A class, method, command or address is decoded just before use.
severity: info
attack: [T1406]
benign_uses: Commercial obfuscators.
match:
  uses:
    capability: [code.lookup, code.loader_name, command.exec, network.http, network.socket, web.load,
                 sms.read, sms.send, contacts.read, calllog.read]
    code: 'decoded\('
  where: {library: false}
tests: {matches: [reflective-loader], near_misses: [reflective-loader-twin]}
