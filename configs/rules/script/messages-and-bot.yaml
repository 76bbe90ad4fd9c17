id: script/messages-and-bot
title: Its scripts can read messages, and it names a chat bot
summary: >-
  A script names a plugin that reads SMS, notifications, the call log or other apps' screens, and the app
  holds the endpoint of a chat bot or webhook. No flow from one to the other was computed.
severity: suspicious
behaviour: Privacy Stealing
category: spyware
benign_uses: A forwarder that its user sets up; an app that fills in its own codes and sends feedback to a chat.
match:
  all:
    - uses: {capability: script.bridge, value: ' (sms\.read|notification\.read|calllog\.read|accessibility\.read)\b'}
    - uses: {capability: network.bot}
  where: {grade: present, library: false}
tests: {matches: [script_thief], near_misses: [script_feedback]}
