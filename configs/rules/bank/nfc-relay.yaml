id: bank/nfc-relay
title: Relays an NFC card over the network
summary: >-
  A card's replies travel to the network, or the app answers a terminal from a socket, so the card
  can be used elsewhere.
severity: suspicious
behaviour: Bank Stealing
category: banker
benign_uses: Transit top-up apps, payment terminals and research tools.
match:
  any:
    - flow: {from: nfc.read, to: network.send}
    - all:
        - uses: {capability: nfc.emulate}
        - uses: {capability: network.socket}
      same: entry
      where: {action: android.nfc.cardemulation.action.HOST_APDU_SERVICE, library: false}
tests: {matches: [banker], near_misses: [wallet]}
