id: capability/messaging-protocol
title: Talks to a server by mail or push messages
summary: The app's own code can do this. Alone, that is no sign of abuse.
severity: info
attack: [T1437]
match:
  uses: {capability: [network.send, network.receive], api: 'javax/mail|RemoteMessage'}
  where: {library: false}
tests: {matches: [survey], near_misses: [survey-twin]}
