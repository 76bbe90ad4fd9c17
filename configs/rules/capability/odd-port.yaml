id: capability/odd-port
title: Connects to a port other than those of the web
summary: A raw socket is opened to a fixed port that is not 80 or 443.
severity: info
attack: [T1509]
benign_uses: Games, chat and mail.
match:
  uses:
    capability: network.socket
    api: '\((Ljava/lang/String;|Ljava/net/InetAddress;)I'
    arguments: {position: 1, differs: [80, 443]}
  where: {library: false}
tests: {matches: [capable], near_misses: [dead_code]}
